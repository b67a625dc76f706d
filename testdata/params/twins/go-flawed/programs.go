package main

import (
	"os/exec"
)

func output(command *exec.Cmd) (string, error) {
	data, err := command.Output()
	return string(data), err
}

func diskUse(folder string) (string, error) {
	return output(exec.Command("sh", "-c", "du -s "+folder)) // want: params/command-injection
}

func showChange(ref string) (string, error) {
	return output(exec.Command("git", "show", ref)) // want: params/argument-injection
}
