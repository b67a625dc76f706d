package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// An Occasion is why a command runs.
type Occasion uint8

// The occasions.
const (
	// Launch starts the server.
	Launch Occasion = iota
	// Install is a package manager's hook that runs for every user.
	Install
	// Build runs on the way to either. Most source that it names is only compiled.
	Build
)

// Started is what one word of a command means.
type Started struct {
	Files []string
	// Function is the dotted name of what is called in the first of the Files, or "".
	Function string
	// Scripts are the manifest's own that the word names, and Builds marks them as steps of a build.
	Scripts []model.Text
	Builds  bool
}

// maxLookups bounds the paths that are tried for all the commands of a tree, or of a server's code.
const maxLookups = 200_000

// A trail is all that one command starts, through scripts and shell files.
type trail struct {
	*Project
	occasion Occasion
	// dirs are the folders that it may run in.
	dirs []string
	// seen holds the scripts that were followed, and left counts down the lookups.
	seen map[model.Span]bool
	left *int
	// outside is true for a command that may run in any project, whose manifest is then not ours.
	outside bool

	files, built []string
	functions    map[string][]string
	scripts      []model.Text
	// interpreted are the files that only the command shows to be source.
	interpreted map[string]*dialect
	gaps        []model.Gap
}

func (p *Project) newTrail(occasion Occasion, dirs []string) *trail {
	return &trail{
		Project: p, occasion: occasion, dirs: Unique(slices.Clone(dirs)), left: &p.lookups,
		seen: map[model.Span]bool{}, functions: map[string][]string{}, interpreted: map[string]*dialect{},
	}
}

// Follow adds to a package a shell text, run in one of dirs, and all that it starts.
func (p *Project) Follow(pkg *Package, occasion Occasion, script model.Text, dirs ...string) {
	t := p.newTrail(occasion, dirs)
	t.script(script)
	p.record(pkg, t)
}

// FollowWords does the same for a command that starts the server.
func (p *Project) FollowWords(pkg *Package, words ...string) { p.followArguments(pkg, words, pkg.Dir) }

// record hands each started file to the package that it lies in.
func (p *Project) record(pkg *Package, t *trail) {
	maps.Copy(p.interpreted, t.interpreted)
	pkg.Gaps, pkg.BuildFiles = append(pkg.Gaps, t.gaps...), append(pkg.BuildFiles, t.built...)
	if t.occasion == Install {
		pkg.InstallScripts, pkg.InstallFiles = append(pkg.InstallScripts, t.scripts...), append(pkg.InstallFiles, t.files...)
		return
	}
	pkg.Scripts, pkg.Launches = append(pkg.Scripts, t.scripts...), append(pkg.Launches, t.files...)
	for _, file := range t.files {
		owner := p.PackageOf(file)
		owner.Entries, owner.Functions[file] = append(owner.Entries, file), append(owner.Functions[file], t.functions[file]...)
	}
}

// A Run is what the commands in a server's own code start among the files that it ships.
type Run struct {
	Files   []string
	Scripts []model.Text
	Gaps    []model.Gap
}

// RunBy follows commands, given as text with holes, of a package's code. They are keyed by the file that runs them.
func (p *Project) RunBy(commands map[string][]string) Run {
	t, left := p.newTrail(Launch, nil), maxLookups
	t.left, t.outside = &left, true
	for _, from := range slices.Sorted(maps.Keys(commands)) {
		for _, command := range Unique(commands[from]) {
			t.dirs = nil
			for f := p.FolderAt(from); len(t.dirs) == 0 || t.dirs[len(t.dirs)-1] != p.PackageOf(from).Dir; f = f.Parent {
				t.dirs = append(t.dirs, f.Path)
			}
			t.text(strings.ReplaceAll(strings.ReplaceAll(command, "../", ""), model.HoleMark, "${}"))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(t.interpreted)) {
		t.gaps = append(t.gaps, p.Gap(model.GapUnreadableCode, file, "the server runs this file as code, whatever its ending, and it was not read as code"))
	}
	return Run{slices.DeleteFunc(Unique(t.files), func(file string) bool { return !p.IsSource(file) }), t.scripts, t.gaps}
}

func (t *trail) script(script model.Text) {
	if script.Value == "" || t.seen[script.Span] {
		return
	}
	t.seen[script.Span] = true
	t.scripts = append(t.scripts, script)
	t.text(script.Value)
}

var separators = strings.NewReplacer("&&", "\n", "||", "\n", ";", "\n")

// text passes over comments, and commands that only look at the files they name.
func (t *trail) text(text string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for command := range strings.Lines(separators.Replace(line)) {
			words := strings.Fields(command)
			first := slices.IndexFunc(words, func(word string) bool { return !Listed("command-prefixes", word) })
			if first >= 0 && (!Listed("inert-commands", words[first]) || strings.ContainsAny(command, "|>`") || strings.Contains(command, "$(")) {
				t.command(CommandWords(command))
			}
		}
	}
}

func (t *trail) command(words []string) {
	for i, word := range words {
		const mostBefore = 16
		before := words[max(0, i-mostBefore):i]
		for _, name := range spellings(word) {
			found := false
			for _, dir := range t.dirs {
				if !t.spend(1) {
					return
				}
				found = t.word(dir, before, name) || found
			}
			if found {
				break
			}
		}
	}
	first := slices.IndexFunc(words, func(word string) bool { return !Listed("command-prefixes", word) })
	if i := slices.IndexFunc(words, func(word string) bool { return Listed("makers", word) }); i >= 0 && i <= first+1 && !t.outside {
		t.followMake(words[i+1:])
	}
}

// spend counts lookups, and reports whether they may be made.
func (t *trail) spend(lookups int) bool {
	if *t.left >= 0 && *t.left < lookups {
		t.gaps = append(t.gaps, model.NewGap(model.GapLimit, model.Span{}, "the package's commands are too long to tell which files they start"))
	}
	*t.left -= lookups
	return *t.left >= 0
}

var slashes = strings.NewReplacer("${/}", "/", "${pathSeparator}", "/", `\`, "/", "%~dp0", "/")

// spellings returns the paths in the tree that a word may be, the likeliest
// first. One that starts from the root or a variable can only end alike.
func spellings(word string) []string {
	if len(word) > MaxSpecifier {
		return nil
	}
	word = slashes.Replace(word)
	if !strings.ContainsAny(word[:min(1, len(word))], "/$~%") {
		return []string{word}
	}
	var tails []string
	for rest, more := word[strings.LastIndex(word, "}")+1:], true; more && rest != ""; _, rest, more = strings.Cut(rest, "/") {
		if rest[0] != '/' {
			tails = append(tails, rest)
		}
	}
	return tails
}

// word follows one word of a command, and reports whether it means anything in dir.
func (t *trail) word(dir string, before []string, word string) bool {
	name, previous := path.Join(dir, word), Previous(before)
	if Listed("folder-options", previous) && t.folders[name] != nil {
		if !slices.Contains(t.dirs, name) {
			t.dirs = append(slices.Clip(t.dirs), name)
		}
		return true
	}
	if t.computedFile(dir, before, word) {
		return true
	}
	if t.Has(name) && !t.IsSource(name) && t.unknownFile(name, before) {
		return true
	}
	found := false
	for _, d := range t.dialects {
		started := d.Started(dir, before, word)
		for _, file := range started.Files {
			t.start(file)
		}
		if found = found || len(started.Files) > 0; started.Function != "" {
			t.functions[started.Files[0]] = append(t.functions[started.Files[0]], started.Function)
		}
		t.manifestScripts(started)
	}
	if !found && t.Has(name) && t.IsSource(name) && t.SkipOf(name).Reason != Declarations {
		t.start(name)
		return true
	}
	return found
}

// computedFile follows a word such as scripts/$STEP.js, which an interpreter is given, to each file of that folder that it may be.
func (t *trail) computedFile(dir string, before []string, word string) bool {
	hole, program := strings.IndexAny(word, "$*"), path.Base(Previous(before))
	if hole <= 0 || t.outside || !Listed("shells", program) && t.interpreterOf("#!"+program) == nil {
		return false
	}
	folder, start := path.Split(word[:hole])
	folder, found := path.Join(dir, folder), false
	if t.folders[folder] == nil || !t.spend(len(t.folders[folder].Package.Files)) {
		return false
	}
	for _, file := range t.folders[folder].Package.Files {
		name := path.Base(file)
		isCode := t.IsSource(file) || Listed("shell-endings", path.Ext(name))
		if isCode && path.Dir(file) == folder && strings.HasPrefix(name, start) && !strings.ContainsAny(name, "$*") {
			found = t.word(folder, before, name) || found
		}
	}
	return found
}

func (t *trail) manifestScripts(started Started) {
	if t.outside {
		return
	}
	occasion := t.occasion
	if started.Builds && occasion == Launch {
		t.occasion = Build
	}
	for _, script := range started.Scripts {
		t.script(script)
	}
	t.occasion = occasion
}

func (t *trail) start(file string) {
	switch {
	case t.KindOf(file) == Compiled:
		t.gaps = append(t.gaps, t.Gap(model.GapUnreadableCode, file, "the package starts this module, which is compiled"))
	case t.occasion == Build:
		t.built = append(t.built, file)
	default:
		t.files = append(t.files, file)
	}
}

// unknownFile follows a file whose name does not say that it is source, and reports whether it is run.
func (t *trail) unknownFile(name string, before []string) bool {
	previous := path.Base(Previous(before))
	isProgram := !slices.ContainsFunc(before, func(word string) bool { return !Listed("command-prefixes", word) })
	isScript := Listed("shell-endings", path.Ext(name)) || Listed("shells", previous) || len(before) > 0 && before[0] == "." && previous == "."
	reader := t.interpreterOf("#!" + previous)
	if !isProgram && !isScript && reader == nil && path.Ext(name) != "" || path.Ext(name) == ".json" {
		return false
	}
	file := t.Read(name)
	if file == nil || strings.Contains(file.Data, "\x00") && !isScript && !strings.HasPrefix(file.Data, "#!") {
		if isRun := isProgram || isScript || reader != nil; isRun && t.occasion != Build {
			t.gaps = append(t.gaps, t.Gap(model.GapUnreadableCode, name, "the package starts this file, which cannot be read as source"))
		}
		return true
	}
	reader = cmp.Or(t.interpreterOf(file.Data), reader)
	switch {
	case reader != nil && !isScript:
		t.interpreted[name] = reader
		t.start(name)
	case isScript || slices.ContainsFunc(interpreterLine(file.Data), func(program string) bool { return Listed("shells", program) }):
		dirs := t.dirs
		t.dirs = Unique(append(slices.Clone(dirs), path.Dir(name)))
		t.script(whole(file))
		t.dirs = dirs
	case strings.HasPrefix(file.Data, "#!") && t.occasion != Build:
		t.gaps = append(t.gaps, t.Gap(model.GapUnreadableCode, name, "the package starts this file, which cannot be read as source"))
	default:
		return false
	}
	return true
}

// Previous returns the last of a command's words that is neither a switch without a value nor a part of a computed path, or "".
func Previous(before []string) string {
	for _, word := range slices.Backward(before) {
		if !Listed("plain-switches", word) && word != "dirname" && !isVariable(word) {
			return word
		}
	}
	return ""
}

func isVariable(word string) bool {
	return strings.HasPrefix(word, "$") && !strings.Contains(word, "/")
}

// CommandWords splits a command line roughly. It also takes apart inline code
// that loads a file, which a shell parser would keep whole.
func CommandWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;&|()<>=,[]", r) })
}
