//go:build realsdk

package sdkcheck

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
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
		return server{source, []string{filepath.Join(sdks(), "fastmcp-3.1/bin/python"), filepath.Join(source, "server.py")}}
	}
	dir, main := installed(t, name)
	if filepath.Ext(main) == ".ts" {
		esbuild(t, dir, main, "--packages=external", "--outfile=compiled.js")
		main = "compiled.js"
	}
	return server{source, []string{"node", filepath.Join(dir, main)}}
}

// linesOf returns the folders of .ci/real-sdks that a comment in a file names.
func linesOf(t *testing.T, file string) []string {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(source), " Runs on: ")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(line)
}

// onLine puts a server of one file beside a manifest that pins the releases of a line, and runs it with those.
func onLine(t *testing.T, file, line string) server {
	t.Helper()
	dir := t.TempDir()
	main, program, manifest := filepath.Join(dir, "server.py"), filepath.Join(sdks(), line, "bin/python"), "requirements.txt"
	switch filepath.Ext(file) {
	case ".go":
		main, manifest = filepath.Join(dir, "main.go"), "go.mod"
	case ".mjs":
		main, program, manifest = filepath.Join(dir, "server.mjs"), "node", "package.json"
		if err := os.Symlink(filepath.Join(sdks(), line, "node_modules"), filepath.Join(dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	for from, to := range map[string]string{file: main, filepath.Join(sdks(), line, manifest): filepath.Join(dir, manifest)} {
		data, err := os.ReadFile(from)
		if err != nil {
			t.Fatal(err)
		}
		writeFile(t, to, data)
	}
	if manifest == "go.mod" {
		program = filepath.Join(t.TempDir(), "server")
		run(t, dir, "go", "build", "-mod=mod", "-o", program, ".")
		return server{dir, []string{program}}
	}
	return server{dir, []string{program, main}}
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

// prepare returns the command of a server, which ends with the test.
func (s server) prepare(t *testing.T) *exec.Cmd {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	cmd := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	// Otherwise fastmcp may ask the network for a newer version of itself.
	cmd.Env = append(os.Environ(), "FASTMCP_CHECK_FOR_UPDATES=off", "PYTHONPYCACHEPREFIX="+filepath.Join(sdks(), "bytecode"))
	cmd.Stderr = t.Output()
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait() // It reports that the server was stopped.
	})
	return cmd
}

const greeting = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
	`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sdkcheck","version":"1"}}}`

// connect starts a server on its standard streams. The function that it returns makes a request, and gives the result or the error.
func (s server) connect(t *testing.T) func(method, params string) []byte {
	t.Helper()
	cmd := s.prepare(t)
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
	replies, id := json.NewDecoder(output), 1
	ask(t, requests, replies, greeting)
	prefix := `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
	return func(method, params string) []byte {
		id++
		message := fmt.Sprintf(`%s{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, prefix, id, method, params)
		prefix = ""
		return ask(t, requests, replies, message)
	}
}

// ask sends messages and returns the next result or error, passing over notifications.
func ask(t *testing.T, requests io.Writer, replies *json.Decoder, messages string) []byte {
	t.Helper()
	if _, err := io.WriteString(requests, messages+"\n"); err != nil {
		t.Fatal(err)
	}
	for {
		var reply struct{ Result, Error json.RawMessage }
		if err := replies.Decode(&reply); err != nil {
			t.Fatalf("no reply to %s: %v", messages, err)
		}
		if answer := append(reply.Result, reply.Error...); answer != nil { //nolint:gocritic // only one of them is set
			return answer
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
