package main

type aboutCommands struct{}
