package main

type verifyCommands struct{}
