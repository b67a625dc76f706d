package main

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
)

var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func checkHost(address string) error {
	u, err := url.Parse(address)
	if err != nil {
		return err
	}
	if u.Hostname() != "seeds.example.com" {
		return fmt.Errorf("%s is not allowed", u.Hostname())
	}
	return nil
}

func fetchSeeds(address string) (string, error) {
	if err := checkHost(address); err != nil {
		return "", fmt.Errorf("seed list: %w", err)
	}
	reply, err := client.Get(address)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	return string(data), err
}
