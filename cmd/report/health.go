package main

type healthCommands struct{}
