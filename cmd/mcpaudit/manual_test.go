package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// TestRolloutPage makes a transcript of the page. A YAML block that opens with its name is a file. In a
// console block, a command exits with 0 or as its comment says, and the lines under it are in its output.
func TestRolloutPage(t *testing.T) {
	page, err := os.ReadFile("../../docs/rollout.md")
	if err != nil {
		t.Fatal(err)
	}
	script, err := txtar.ParseFile("testdata/rollout-page.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```yaml\n# (\\S+)\n(.*?)```").FindAllSubmatch(page, -1) {
		script.Files = append(script.Files, txtar.File{Name: string(block[1]), Data: block[2]})
	}
	blocks := regexp.MustCompile("(?s)```console\n(.*?)```").FindAllSubmatch(page, -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no commands")
	}
	script.Comment = slices.Clip(script.Comment) // The files follow it in one array.
	for _, block := range blocks {
		for line := range strings.Lines(string(block[1])) {
			line = strings.TrimSpace(line)
			if command, is := strings.CutPrefix(line, "$ "); is {
				command, code, _ := strings.Cut(command, "# exit ")
				script.Comment = fmt.Appendf(script.Comment, "exits %s %s\n", cmp.Or(code, "0"), command)
			} else {
				script.Comment = fmt.Appendf(script.Comment, "shows '%s'\n", strings.ReplaceAll(line, "'", "''"))
			}
		}
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "rollout.txtar"), txtar.Format(script), 0o600); err != nil {
		t.Fatal(err)
	}
	runTranscripts(t, dir)
}

// shows is "shows TEXT", which requires the text on either stream, however it is spaced or wrapped.
func shows(ts *testscript.TestScript, _ bool, args []string) {
	if !strings.Contains(strings.Join(strings.Fields(ts.ReadFile("stdout")+ts.ReadFile("stderr")), " "), args[0]) {
		ts.Fatalf("the output lacks %q", args[0])
	}
}

// pack is "pack ARCHIVE FOLDER", which writes a tarball for the ending .tgz and else a ZIP. It sets $SHA256.
func pack(ts *testscript.TestScript, _ bool, args []string) {
	var data bytes.Buffer
	folder, name := os.DirFS(ts.MkAbs(args[1])), ts.MkAbs(args[0])
	if strings.HasSuffix(name, ".tgz") {
		packer := gzip.NewWriter(&data)
		writer := tar.NewWriter(packer)
		ts.Check(errors.Join(writer.AddFS(folder), writer.Close(), packer.Close()))
		data.Write(make([]byte, 10<<10)) // Padding, which the hash covers too.
	} else {
		writer := zip.NewWriter(&data)
		ts.Check(errors.Join(writer.AddFS(folder), writer.Close()))
	}
	ts.Check(errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data.Bytes(), 0o600)))
	ts.Setenv("SHA256", fmt.Sprintf("%x", sha256.Sum256(data.Bytes())))
}
