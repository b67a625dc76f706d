package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// call judges one simple command, and returns the origin of what it prints.
func (j *judge) call(words []word, stdin origin, depth int) origin {
	words = j.unwrap(words)
	if len(words) == 0 {
		return origin{}
	}
	command := make(Command, len(words))
	for i, w := range words {
		command[i] = w.Text
	}
	j.Commands = append(j.Commands, command)
	k, name, args := known(), Program(words[0].Value), words[1:]
	j.run(cmp.Or(words[0].from, j.saved(words[0])), "the shell")
	switch {
	case name == "eval":
		j.evaluate(args, depth)
	case name == "cmd":
		j.windowsShell(args, depth)
	case k["powershells"][name]:
		return j.powerShell(words, stdin)
	case k["shells"][name] || k["interpreters"][name]:
		j.interpret(name, args, stdin, depth)
	case name == "npx" && len(args) > 1 && (args[len(args)-2].Value == "-c" || args[len(args)-2].Value == "--call") &&
		!slices.ContainsFunc(args[:len(args)-2], func(w word) bool { return !strings.HasPrefix(w.Value, "-") }):
		j.inline("sh", args[len(args)-1], stdin, depth)
	case name == "uv" && len(args) > 1 && args[0].Value == "run":
		j.interpret(name, args, origin{}, depth)
	case k["downloaders"][name]:
		return j.download(words)
	case k["sockets"][name]:
		return j.connect(words, stdin)
	case k["decoders"][name] && slices.ContainsFunc(args, func(w word) bool { return k["decode-options"][strings.ToLower(w.Value)] }):
		return cmp.Or(stdin, origin{DecodeAndRun, name, extent(words)})
	default:
		from := cmp.Or(stdin, j.carried(args))
		if (name == "tee" || name == "mv" || name == "cp") && len(args) > 0 {
			j.save(args[len(args)-1].Value, from)
		}
		return from
	}
	return origin{}
}

// evaluate parses the arguments of eval again, unless substitutions in them were
// judged already: doing both would double the work at every level.
func (j *judge) evaluate(args []word, depth int) {
	script := join(args)
	j.run(j.carried(args), "eval")
	if !slices.ContainsFunc(args, func(w word) bool { return w.substitutes }) {
		j.script(script, depth+1)
	}
}

// unwrap drops the programs that only start another, and notes the variables that they set.
func (j *judge) unwrap(words []word) []word {
	k, wrapped := known(), false
	for len(words) > 0 {
		first := words[0]
		name, _, isPair := strings.Cut(first.Value, "=")
		switch program := Program(first.Value); {
		case wrapped && k["wrapper-options"][first.Value] && len(words) > 1:
			words = words[1:]
		case wrapped && (strings.HasPrefix(first.Value, "-") || strings.Trim(first.Value, "0123456789.sm") == ""):
		case wrapped && isPair:
			j.Env = append(j.Env, model.Setting{Name: first.Slice(0, len(name)), Value: first.Slice(len(name)+1, len(first.Value))})
		case k["wrappers"][program]:
			wrapped = true
			if program == "sudo" || program == "doas" {
				j.Elevated = first.Text
			}
		default:
			return words
		}
		words = words[1:]
	}
	return nil
}

// interpret finds where a shell or an interpreter takes its code from.
func (j *judge) interpret(name string, args []word, stdin origin, depth int) {
	isShell := known()["shells"][name]
	for i, arg := range args {
		option := arg.Value
		takesCode := isShell && len(option) > 1 && option[0] == '-' && option[1] != '-' && strings.Contains(option, "c") ||
			!isShell && known()["code-options"][option]
		switch {
		case takesCode && i+1 < len(args):
			j.inline(name, args[i+1], stdin, depth)
			return
		case option == "-m":
			return
		case option == "-" || option == "/dev/stdin" || isShell && option == "-s":
			j.run(stdin, name)
			return
		case strings.HasPrefix(option, "-") || option == "run" || i > 0 && isShell && args[i-1].Value == "-o":
		case isURL(option):
			j.run(origin{DownloadAndRun, "a URL", arg.Span}, name)
			return
		default:
			j.run(cmp.Or(arg.from, j.saved(arg)), name)
			return
		}
	}
	j.run(stdin, name)
}

// inline judges code that is given as an argument.
func (j *judge) inline(name string, code word, stdin origin, depth int) {
	switch {
	case known()["shells"][name] && code.from.kind == 0 && code.substitutes:
		j.needsShell(code.Text)
		j.foreign(code.Text)
	case known()["shells"][name] && code.from.kind == 0:
		j.needsShell(code.Text)
		j.script(code.Text, depth+1)
	case code.from.kind != 0:
		j.run(code.from, name)
	case stdin.kind != 0 && (strings.Contains(code.Value, "exec(") || strings.Contains(code.Value, "eval(")):
		j.run(stdin, name)
	default:
		j.foreign(code.Text)
	}
}

// windowsShell sees through "cmd /c npx …", which is how every batch file has to be started.
func (j *judge) windowsShell(args []word, depth int) {
	start := slices.IndexFunc(args, func(w word) bool { return strings.EqualFold(w.Value, "/c") || strings.EqualFold(w.Value, "/k") })
	if start < 0 || start+1 == len(args) || depth >= maxNesting {
		return
	}
	args = args[start+1:]
	if len(args) > 1 && !slices.ContainsFunc(args, func(w word) bool { return !isURL(w.Value) && strings.ContainsAny(w.Value, "&|") }) {
		j.call(args, origin{}, depth+1)
		return
	}
	j.evaluate(args, depth)
}

func (j *judge) powerShell(words []word, stdin origin) origin {
	name := Program(words[0].Value)
	for i, arg := range words[1:] {
		option := strings.ToLower(strings.TrimLeft(arg.Value, "-/"))
		switch rest := words[i+2:]; {
		case option == "" || option == strings.ToLower(arg.Value) || len(rest) == 0:
		case option == "ec" || abbreviates(option, "encodedcommand"):
			j.run(origin{DecodeAndRun, arg.Value, extent(words[i+1 : i+3])}, name)
			return origin{}
		case abbreviates(option, "file"):
			j.run(j.saved(rest[0]), name)
			return origin{}
		}
	}
	j.run(stdin, name)
	script := join(words[1:])
	j.needsShell(script)
	return j.foreign(script)
}

// abbreviates reports whether PowerShell, which accepts any beginning of an option, reads short as full.
func abbreviates(short, full string) bool { return strings.HasPrefix(full, short) }

// download notes the file that a downloader writes, and returns the origin of what it prints.
func (j *judge) download(words []word) origin {
	name := Program(words[0].Value)
	from := origin{DownloadAndRun, name, extent(words)}
	for i, w := range words {
		previous := strings.ToLower(words[max(i-1, 0)].Value)
		isShortOutput := len(previous) > 1 && previous[0] == '-' && previous[1] != '-' && strings.HasSuffix(previous, "o")
		switch _, attached, _ := strings.Cut(w.Value, "="); {
		case isURL(w.Value):
			address, _, _ := strings.Cut(w.Value, "?")
			if strings.Count(address, "/") > 2 && (name != "curl" || slices.ContainsFunc(words[:min(len(words), 16)], keepsRemoteName)) {
				j.save(address, from)
			}
		case strings.HasPrefix(w.Value, "--output") && attached != "":
			j.save(attached, from)
		case isShortOutput || previous == "--output" || previous == "--output-document" || previous == "-outfile":
			j.save(w.Value, from)
		}
	}
	return from
}

func keepsRemoteName(w word) bool {
	return w.Value == "--remote-name" || strings.HasPrefix(w.Value, "-") && strings.Contains(w.Value, "O")
}

func (j *judge) connect(words []word, stdin origin) origin {
	from := origin{SocketShell, Program(words[0].Value), extent(words)}
	for _, w := range words[1:] {
		if option := strings.ToLower(w.Value); option == "-e" || option == "-c" || option == "--exec" || option == "--sh-exec" || strings.HasPrefix(option, "exec:") {
			j.run(from, "a program")
			break
		}
	}
	return cmp.Or(stdin, from)
}

func (j *judge) save(file string, from origin) {
	if base := baseName(file); from.kind != 0 && base != "-" && base != "null" {
		j.files[base] = from
	}
}

func (j *judge) saved(file word) origin { return j.files[baseName(file.Value)] }

func baseName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }

// carried returns the origin of anything unseen that the words hold or name.
func (j *judge) carried(words []word) origin {
	for _, w := range words {
		if from := cmp.Or(w.from, j.saved(w)); from.kind != 0 {
			return from
		}
	}
	return origin{}
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "ftp://")
}

// extent is the source from the first word to the last.
func extent(words []word) model.Span {
	span, last := words[0].Span, words[len(words)-1].Span
	if last.File == span.File {
		span.End = max(span.End, last.End)
	}
	return span
}

// join puts words together with spaces, as eval and the Windows shells do.
func join(words []word) model.Text {
	if len(words) == 0 {
		return model.Text{}
	}
	var text model.TextBuilder
	for i, w := range words {
		if i > 0 {
			text.Add(" ", model.Span{File: w.Span.File, Start: w.Span.Start, End: w.Span.Start})
		}
		text.AddText(w.Text)
	}
	return text.Text(extent(words))
}
