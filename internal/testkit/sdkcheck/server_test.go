//go:build realsdk

package sdkcheck

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// sdks returns the folder into which .ci/real-sdks installs.
func sdks() string { return os.Getenv("MCPAUDIT_SDKS") }

// A server is a folder to audit, and the command that starts the same code.
type server struct {
	source  string
	command []string
}

func asWritten(t *testing.T, name string) server {
	t.Helper()
	source := filepath.Join(fixtures, name)
	if strings.HasPrefix(name, "py-") {
		// -B keeps bytecode out of the checkout.
		return server{source, []string{filepath.Join(sdks(), "python/bin/python"), "-B", filepath.Join(source, "server.py")}}
	}
	dir, main := installed(t, name)
	if filepath.Ext(main) == ".ts" {
		esbuild(t, dir, main, "--packages=external", "--outfile=compiled.js")
		main = "compiled.js"
	}
	return server{source, []string{"node", filepath.Join(dir, main)}}
}

func asBundle(t *testing.T, name string) server {
	t.Helper()
	dir, main := installed(t, name)
	published := t.TempDir()
	bundle := filepath.Join(published, "dist", "index.js")
	esbuild(t, dir, main, "--minify", "--outfile="+bundle)
	writeFile(t, filepath.Join(published, "package.json"), []byte(`{"name": "bundle", "type": "module", "bin": "dist/index.js"}`))
	return server{published, []string{"node", bundle}}
}

// installed copies a Node fixture beside the libraries that it asks for, and
// returns the copy and its main file.
func installed(t *testing.T, name string) (dir, main string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(fixtures, name))); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		Main         string
		Dependencies map[string]string
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		t.Fatal(err)
	}
	modules := filepath.Join(sdks(), "zod-"+manifest.Dependencies["zod"], "node_modules")
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return dir, manifest.Main
}

func esbuild(t *testing.T, dir string, arguments ...string) {
	t.Helper()
	run(t, dir, filepath.Join(dir, "node_modules/.bin/esbuild"), append(arguments, "--bundle", "--platform=node", "--format=esm")...)
}

// listTools starts the server and returns its result for tools/list.
func (s server) listTools(t *testing.T) []byte {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	cmd := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	// Otherwise fastmcp may ask the network for a newer version of itself.
	cmd.Env = append(os.Environ(), "FASTMCP_CHECK_FOR_UPDATES=off")
	cmd.Stderr = t.Output()
	requests, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		stop()
		_ = cmd.Wait() // It reports that the server was stopped.
	}()
	replies := json.NewDecoder(output)
	ask(t, requests, replies, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":`+
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sdkcheck","version":"1"}}}`)
	return ask(t, requests, replies, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"+
		`{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{}}`)
}

// ask sends messages and returns the next result, passing over notifications.
func ask(t *testing.T, requests io.Writer, replies *json.Decoder, messages string) []byte {
	t.Helper()
	if _, err := io.WriteString(requests, messages+"\n"); err != nil {
		t.Fatal(err)
	}
	for {
		var reply struct{ Result, Error json.RawMessage }
		if err := replies.Decode(&reply); err != nil || reply.Error != nil {
			t.Fatalf("no result for %s: %v %s", messages, err, reply.Error)
		}
		if reply.Result != nil {
			return reply.Result
		}
	}
}

// run returns the output of a command that must succeed.
func run(t *testing.T, dir, program string, arguments ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, arguments...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &complaints)
	}
	return output
}

func writeFile(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
}
