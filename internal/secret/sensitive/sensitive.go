// Package sensitive recognises the files and commands that hold secrets, make
// code start by itself, describe the machine or weaken its defences.
package sensitive

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A Class says why a file or command matters. Each is a section of the tables.
type Class string

// The classes of Asset.
const (
	Secret    Class = "secret"
	Autostart Class = "autostart"
	Host      Class = "host"
	Defence   Class = "defence"
)

// An Asset is one family of files or commands.
type Asset struct {
	Class Class
	// Label is a noun phrase: "SSH keys".
	Label string
	// Topics are the words by which a description shows that it is about this.
	Topics table.Set

	patterns []string
}

// longest is in bytes. It bounds the work on one path or command.
const longest = 4096

var (
	paths    = sync.OnceValue(func() []*Asset { return load("sensitive/paths.txt", "/") })
	commands = sync.OnceValue(func() []*Asset { return load("sensitive/commands.txt", " ") })
)

// load turns each pattern into a substring to look for, with the separator at
// either end that has no "*".
func load(name, separator string) []*Asset {
	var assets []*Asset
	for _, row := range table.Rows(name) {
		asset := &Asset{Class: Class(row.Section), Label: strings.ReplaceAll(row.Words[0], "_", " "), Topics: table.Set{}}
		for _, word := range row.Words[1:] {
			if topics, found := strings.CutPrefix(word, "topics="); found {
				for topic := range strings.SplitSeq(topics, ",") {
					asset.Topics[topic] = true
				}
				continue
			}
			for _, pattern := range table.Expand(word) {
				pattern = separator + strings.ReplaceAll(pattern, "+", " ") + separator
				asset.patterns = append(asset.patterns, strings.TrimSuffix(strings.TrimPrefix(pattern, separator+"*"), "*"+separator))
			}
		}
		assets = append(assets, asset)
	}
	return assets
}

func find(assets []*Asset, classes []Class, matches func(pattern string) bool) *Asset {
	for _, asset := range assets {
		if slices.Contains(classes, asset.Class) && slices.ContainsFunc(asset.patterns, matches) {
			return asset
		}
	}
	return nil
}

// Path returns the asset of one of the classes that a path names or lies in, or nil.
func Path(path string, classes ...Class) *Asset {
	if path == "" || path == model.HoleMark {
		return nil
	}
	path = normalise(path[max(len(path)-longest, 0):])
	if strings.HasSuffix(path, ".pub/") {
		return nil
	}
	return find(paths(), classes, func(pattern string) bool { return strings.Contains(path, pattern) })
}

// normalise spells a path in lower case between slashes, with "~" for any home folder.
func normalise(path string) string {
	parts := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r == '/' || r == '\\' })
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "." })
	if len(parts) > 1 && strings.HasSuffix(parts[0], ":") {
		parts = parts[1:]
	}
	if len(parts) > 1 && (parts[0] == "home" || parts[0] == "users") {
		parts = append([]string{"~"}, parts[2:]...)
	}
	if len(parts) > 0 && slices.Contains([]string{"root", "$home", "${home}", "%userprofile%"}, parts[0]) {
		parts[0] = "~"
	}
	return "/" + strings.Join(parts, "/") + "/"
}

// Command returns the asset that a command line touches, or nil.
func Command(line string) *Asset {
	line = strings.ToLower(line[:min(len(line), longest)])
	var found *Asset
	for simple := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";|&\n()`", r) }) {
		// A survey of the machine is the mildest, so anything else replaces it.
		if asset := simpleCommand(simple); asset != nil && (found == nil || found.Class == Host) {
			found = asset
		}
	}
	return found
}

func simpleCommand(line string) *Asset {
	words := strings.Fields(unquoted.Replace(line))
	for len(words) > 1 && slices.Contains([]string{"sudo", "env", "nohup", "sh", "bash", "-c", "cmd", "/c"}, program(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	words[0] = program(words[0])
	for i := 1; i < len(words); i++ {
		if asset := Path(words[i], operandClasses(words, i)...); asset != nil {
			return asset
		}
	}
	line = " " + strings.Join(words, " ") + " "
	if line == " crontab -l " {
		return nil
	}
	return find(commands(), []Class{Secret, Autostart, Defence, Host}, func(pattern string) bool { return strings.HasPrefix(line, pattern) })
}

func program(word string) string {
	if word == "/c" {
		return word
	}
	return strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe")
}

// operandClasses says what matters about word i of a command, by whether the
// command writes it or reads it. A key handed to ssh is used, not read out.
func operandClasses(words []string, i int) []Class {
	if words[i-1] == ">" {
		return []Class{Autostart, Defence}
	}
	switch words[0] {
	case "tee":
		return []Class{Autostart, Defence}
	case "rm", "shred", "truncate":
		return []Class{Defence}
	case "cp", "mv", "ln", "install":
		if i == len(words)-1 {
			return []Class{Autostart, Defence}
		}
		return []Class{Secret}
	case "cat", "type", "head", "tail", "grep", "base64", "tar", "zip", "curl", "sqlite3", "strings", "xxd":
		return []Class{Secret, Host}
	}
	return nil
}

// Of returns the asset that an effect touches, or nil. It gives the same
// answer before and after the effect's kind is set by Classify.
func Of(effect *model.Effect) *Asset {
	for _, target := range append(effect.Target.Spellings(), effect.Detail) {
		var asset *Asset
		switch effect.Kind {
		case model.FileRead:
			asset = Path(target, Secret, Host)
		case model.FileWrite:
			asset = Path(target, Autostart, Defence)
		case model.FileDelete:
			asset = Path(target, Defence)
		case model.Process:
			asset = Command(target)
		case model.SecretRead:
			asset = either(target, Secret)
		case model.Persistence:
			asset = either(target, Autostart)
		}
		if asset != nil {
			return asset
		}
	}
	return nil
}

func either(target string, class Class) *Asset {
	if asset := Command(target); asset != nil && asset.Class == class {
		return asset
	}
	return Path(target, class)
}

// Classify returns the kind that an effect has once its target is considered:
// a read of keys is a secret-read, and a write to a start-up file is persistence.
func Classify(effect *model.Effect) model.EffectKind {
	switch asset := Of(effect); {
	case asset == nil:
	case asset.Class == Secret:
		return model.SecretRead
	case asset.Class == Autostart:
		return model.Persistence
	}
	return effect.Kind
}

// unquoted drops a command line's quotes, and sets its redirections apart.
var unquoted = strings.NewReplacer(">", " > ", `"`, "", "'", "")
