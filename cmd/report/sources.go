package main

type sourceCommands struct{}
