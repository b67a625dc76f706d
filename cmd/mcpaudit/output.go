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
	if a.destination.isStream {
		return a.cannotWrite(a.destination.append(text.Bytes()))
	}
	// Elsewhere a signal ends the process at once. Here it would leave the temporary file.
	var err error
	wasSignalled := holdSignals(func(isPending func() bool) { err = a.destination.replace(text.Bytes(), isPending) })
	if wasSignalled && err == nil {
		return fmt.Errorf("interrupted, after %s was written whole", a.output)
	}
	return a.cannotWrite(err)
}

// holdSignals keeps the signals that ask a process to end from doing so during the work, and reports whether one came.
func holdSignals(work func(isPending func() bool)) bool {
	held := make(chan os.Signal, 1)
	for _, request := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(request) { // as under nohup
			signal.Notify(held, request)
		}
	}
	isPending := func() bool { return len(held) > 0 }
	work(isPending)
	signal.Stop(held) // It waits for a signal that is on its way.
	return isPending()
}

// cannotWrite words a failure to write the output, and passes nil on.
func (a *app) cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	// The error would otherwise name the temporary file.
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", a.output, err)
}

func (a *app) style(w io.Writer) render.Options {
	return render.Options{Verbose: a.verbose, Terminal: isTerminal(w), Color: !a.noColor && os.Getenv("NO_COLOR") == "" && isTerminal(w)}
}

func (d destination) append(text []byte) error {
	stream, err := os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = stream.Write(text)
	return errors.Join(err, stream.Close())
}

// replace writes the file in one step, and keeps its mode.
func (d destination) replace(text []byte, isInterrupted func() bool) error {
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
	case isInterrupted():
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
