package main

import (
	"io"
	"net/http"
)

func fetchSeeds(address string) (string, error) {
	reply, err := http.Get(address) // want: params/ssrf
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	return string(data), err
}
