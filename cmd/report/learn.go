package main

type learnCommands struct{}
