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
	"syscall"

	"github.com/mattn/go-isatty"

	"github.com/mcpaudit/mcpaudit/internal/render"
)

func (a *app) writesFile() bool { return a.output != "" && a.output != "-" }

// emit sends what write produces to --output or standard output, whole or not at all.
func (a *app) emit(write func(io.Writer, render.Options) error) error {
	style := a.style(a.stdout)
	style.Color, style.Terminal = style.Color && !a.writesFile(), style.Terminal && !a.writesFile()
	var text bytes.Buffer
	if err := write(&text, style); err != nil {
		return err
	}
	if !a.writesFile() {
		_, err := text.WriteTo(a.stdout)
		return err
	}
	if err := a.destination.write(text.Bytes()); err != nil {
		return a.cannotWrite(err)
	}
	return nil
}

func (a *app) cannotWrite(err error) error {
	// The error would otherwise name the temporary file.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", a.output, err)
}

func (a *app) style(w io.Writer) render.Options {
	return render.Options{Verbose: a.verbose, Terminal: isTerminal(w), Color: !a.noColor && os.Getenv("NO_COLOR") == "" && isTerminal(w)}
}

// write replaces the file in one step, and keeps its mode.
func (d destination) write(text []byte) error {
	if d.isStream {
		stream, err := os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = stream.Write(text)
		return errors.Join(err, stream.Close())
	}

	// Elsewhere Ctrl-C ends the process at once. Here it would leave the temporary file.
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(held)

	mode := fs.FileMode(0o666)
	if d.old != nil {
		mode = d.old.Mode()
	}
	temporary := filepath.Join(filepath.Dir(d.path), fmt.Sprintf(".mcpaudit-%x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = file.Write(text)
	if d.old != nil {
		_ = file.Chmod(mode) // This undoes the umask. It fails only where files have no modes of their own.
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	switch {
	case len(held) > 0:
		return errors.New("interrupted")
	case d.isExtended && d.hasChanged():
		return errors.New("something else changed it meanwhile; run the command again")
	}
	return os.Rename(temporary, d.path)
}

func (d destination) hasChanged() bool {
	now, err := os.Stat(d.path)
	if err != nil || d.old == nil {
		return err == nil || d.old != nil
	}
	return !os.SameFile(now, d.old) || now.Size() != d.old.Size() || !now.ModTime().Equal(d.old.ModTime())
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && os.Getenv("TERM") != "dumb" && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}
