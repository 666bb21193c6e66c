package main

type scheduleCommands struct{}
