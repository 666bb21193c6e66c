package main

type writeCommands struct{}
