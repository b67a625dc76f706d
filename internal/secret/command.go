package secret

import (
	"regexp"
	"strings"
	"sync"
)

// commandReach is how far from its program an option is looked for, in bytes.
const commandReach = 256

// userOption is an option and the "user:password" that it is given, in a shell line or a list of arguments.
var userOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:-u|-user)[ =,"'\\]+([\w.@${}-]+):([^\s"'\\\x60]+)`)
})

// userOptions finds the passwords that are given as curl takes them. Other programs take
// "user:group" there, so a plain word counts only after curl's name.
func userOptions(text string) (matches []Match) {
	for at := 0; ; at += len("-u") {
		next := strings.Index(text[at:], "-u")
		if next < 0 {
			return matches
		}
		at += next
		groups := userOption().FindStringSubmatchIndex(text[at:min(at+commandReach, len(text))])
		if groups == nil {
			continue
		}
		user, password := text[at+groups[2]:at+groups[3]], text[at+groups[4]:at+groups[5]]
		if password != user && password[0] != '/' && !isNumber(password) && !isPlaceholder(password) &&
			(isPassword(password) || strings.Contains(text[max(at-commandReach, 0):at], "curl")) {
			matches = append(matches, Match{at + groups[4], at + groups[5], "password"})
		}
	}
}

// A passwordOption is a row of the table of that name.
type passwordOption struct {
	program, option string
	isAttached      bool
}

// passwordOptions finds the passwords that a shell line gives to a program's short option.
func passwordOptions(text string) (matches []Match) {
	for _, o := range known().passwordOptions {
		for at := 0; ; {
			next := strings.Index(text[at:], o.program)
			if next < 0 {
				break
			}
			at += next + len(o.program)
			command := text[at:min(at+commandReach, len(text))]
			if end := strings.IndexAny(command, "\n;|"); end >= 0 {
				command = command[:end]
			}
			_, rest, found := strings.Cut(command, " "+o.option)
			if !o.isAttached {
				rest = strings.TrimLeft(rest, " ")
			}
			rest = strings.TrimLeft(rest, `\"'`)
			password := rest[:strings.IndexAny(rest+" ", " \t\r\\\"'`")]
			if start := at + len(command) - len(rest); found && !isPlaceholder(password) && isPassword(password) {
				matches = append(matches, Match{start, start + len(password), "password"})
			}
		}
	}
	return matches
}
