package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mattn/go-isatty"

	"github.com/mcpaudit/mcpaudit/internal/render"
)

func (a *app) writesFile() bool { return a.output != "" && a.output != "-" }

// emit sends what write produces to --output or standard output, whole or not at all.
func (a *app) emit(write func(io.Writer, render.Options) error) error {
	style := a.style(a.stdout)
	style.Color = style.Color && !a.writesFile()
	var content bytes.Buffer
	if err := write(&content, style); err != nil {
		return err
	}
	if !a.writesFile() {
		_, err := content.WriteTo(a.stdout)
		return err
	}
	if err := writeFile(a.output, content.Bytes()); err != nil {
		// The cause would otherwise name the temporary file.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot write %s: %w", a.output, err)
	}
	return nil
}

func (a *app) style(w io.Writer) render.Options {
	return render.Options{Verbose: a.verbose, Color: !a.noColor && os.Getenv("NO_COLOR") == "" && isTerminal(w)}
}

// writeFile replaces a file in one step. A link in its place is replaced, not
// followed, since the folder may be the target's. Devices and pipes are written to.
func writeFile(path string, content []byte) error {
	old, err := os.Lstat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() && (old.Mode()&fs.ModeSymlink == 0 || strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/")) {
		return os.WriteFile(path, content, 0o666)
	}

	// Elsewhere Ctrl-C ends the process at once. Here it would leave the temporary file.
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(held)

	mode := fs.FileMode(0o666)
	if exists && old.Mode().IsRegular() {
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".mcpaudit-%x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if len(held) > 0 {
		return errors.New("interrupted")
	}
	return os.Rename(temporary, path)
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && os.Getenv("TERM") != "dumb" && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// spareTargets refuses an --output that would replace a file that is being audited.
func (a *app) spareTargets(targets []string) error {
	output, err := os.Lstat(a.output)
	for i := 0; err == nil && output.Mode().IsRegular() && i < len(targets); i++ {
		if target, err := os.Stat(targets[i]); err == nil && os.SameFile(output, target) {
			return fmt.Errorf("--output %s would replace the target; choose another name", a.output)
		}
	}
	return nil
}
