package main

import (
	"errors"
	"os/exec"
	"strings"
)

func output(command *exec.Cmd) (string, error) {
	data, err := command.Output()
	return string(data), err
}

func diskUse(folder string) (string, error) {
	return output(exec.Command("du", "-s", "--", folder))
}

func showChange(ref string) (string, error) {
	if strings.HasPrefix(ref, "-") {
		return "", errors.New("not a revision")
	}
	return output(exec.Command("git", "show", ref))
}
