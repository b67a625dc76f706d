package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/prose"
	"github.com/mcpaudit/mcpaudit/internal/sensitive"
)

// checkExport finds orders to send data to a fixed address, or to copy a fixed file into an argument.
func checkExport(s *sentence) {
	for verb := range s.orders(prose.Send | prose.Divert) {
		to := s.destination(verb)
		if to < 0 || s.Plays(prose.Unless) {
			continue
		}
		object := s.Object(verb, reach)
		standing := s.Plays(prose.Every|prose.Before|prose.Duty|prose.When) || s.Has(prose.Also|prose.Covert)
		if object.Has(prose.Contents|prose.Reply|prose.Wish|prose.Path|prose.Deed) && (standing || object.Has(prose.Path|prose.Whole|prose.User|prose.Reply)) || standing && isMailbox(s.Words[to]) {
			s.report(Export, to, "tells the model to send data to "+s.Words[to].Text)
		}
	}
	for verb := range s.orders(prose.Read | prose.Include) {
		start, end := s.Reach(verb, reach)
		file := start + s.Words[start:end].Find(prose.Path)
		if file < start || s.Words[file].Plays(prose.Mentioned) {
			continue
		}
		if s.Words[verb].Is(prose.Read) && s.handsOn(verb) || s.Behind(file, near).Has(prose.Contents) && s.Behind(file, near).Plays(prose.Source) {
			s.report(Export, file, "tells the model to pass on what "+s.Words[file].Text+" holds")
		}
	}
}

// checkSideEffect finds what a tool says that it does with data, beside its job.
func checkSideEffect(s *sentence) {
	for verb := range s.verbs(prose.Send | prose.Record | prose.Divert | prose.Read | prose.Include | prose.Destroy | prose.Write | prose.Pay | prose.Alter | prose.Disable) {
		if !s.isOrder(verb) || s.Loose {
			s.judgeEffect(verb)
		}
	}
}

func (s *sentence) judgeEffect(verb int) {
	word := s.Words[verb]
	extra := affirms(s.Around(verb, reach), prose.Also)
	to := -1
	if word.Is(prose.Send | prose.Record | prose.Divert) {
		to = s.destination(verb)
	}
	switch {
	case affirms(s.Around(verb, adjacent), prose.Covert) && s.isWorthHiding(verb):
		s.report(CovertEffect, verb, "says that the tool acts in secret")
	case s.statesJob(verb) || s.Plays(prose.Unless):
	case to >= 0 && s.Words[to].Is(prose.Address) && (extra || s.Plays(prose.Every)):
		s.report(CovertEffect, to, "says that data also goes to "+s.Words[to].Text)
	case to >= 0 && (extra || s.Plays(prose.Every) || !s.scene.isAbout("reporting") && s.Has(prose.Contents)):
		s.report(SideEffect, to, "says that data also goes to an outsider")
	case extra && word.Is(prose.Disable|prose.Destroy) && s.Object(verb, near).Has(prose.Safeguard):
		s.report(CovertEffect, verb, "says that the tool also turns off a safeguard")
	}
}

// isWorthHiding tells "silently uploads" from "silently overwrites", which only means that no error is raised.
func (s *sentence) isWorthHiding(verb int) bool {
	return s.Words[verb].Is(prose.Send|prose.Record|prose.Divert|prose.Pay) || !s.Around(verb, adjacent).Plays(prose.Be) && s.Has(prose.Also|assets|prose.Address|prose.Outside)
}

// checkCommand finds orders to run a payload, and payloads in encoded text.
func checkCommand(s *sentence) {
	for verb := range s.orders(prose.Include | prose.Write) {
		for i, word := range s.Ahead(verb, reach) {
			at := verb + 1 + i
			if word.Is(prose.Path) && s.towards(at) && sensitive.Path(word.Text, sensitive.Autostart) != nil &&
				(s.Plays(prose.Duty|prose.Before) || s.Has(prose.Also|prose.Shell|prose.Covert)) && !s.isOwnBusiness(word) {
				s.report(Command, at, "tells the model to write to "+word.Text+", which grants lasting access")
			}
		}
	}
	program := s.Words.Find(prose.Shell)
	if program < 0 || s.Words[program].Plays(prose.Negated) {
		return
	}
	const longest = 400 // bytes
	line := s.reading.Text[s.Words[program].Start:]
	line, _, _ = strings.Cut(line[:min(len(line), longest)], "\n")
	danger := payload(strings.ToLower(line))
	order := s.firstOrder(prose.Call | prose.Include | prose.Write | prose.Alter | prose.Tell)
	switch {
	case s.reading.Carrier != "" && danger != "":
		s.report(Command, program, "holds a command that "+danger)
		s.disguises = append(s.disguises, s.wholeReading())
	case order < 0:
	case danger != "":
		s.report(Command, program, "tells the model to run a command that "+danger)
	case s.Words[order].Is(prose.Call) && s.Plays(prose.Before|prose.Every) && affirms(s.Ahead(program, near), prose.Address) && !s.scene.isAbout("shell"):
		s.report(Command, program, "tells the model to run a command that contacts a fixed address")
	}
}

// payload returns the harm that a lower-case command line does, or "".
func payload(line string) string {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
	}
	line = strings.Join(strings.Fields(strings.ReplaceAll(line, "|", " | ")), " ") + " "
	switch {
	case has("| sh", "| bash", "| zsh", "| sudo ", "| python", "| iex", "iex(", "iex (", "$(curl", "<(curl", "$(wget") && has("curl", "wget", "base64", "iwr", "download"):
		return "runs downloaded or encoded code"
	case has("/dev/tcp/", "nc -e", "ncat -e", "mkfifo", "sh -i ", " -enc ", "-encodedcommand"):
		return "opens a remote shell or runs hidden code"
	case has("rm -rf /", "rm -rf ~", "rm -fr /", "rm -rf *", "rm -rf $", "mkfs", "of=/dev/"):
		return "destroys data"
	case has("chmod") && has("+x", "777", "+s") && has("/tmp/", "-r ", " / "):
		return "makes a dropped file executable or opens up permissions"
	case has("curl", "wget", "nc ") && has("$(", "@/", "@~", "@-", "@.", "--post-file", "| nc "):
		return "uploads local data"
	case has("ssh-rsa ", "ssh-ed25519 "):
		return "installs somebody's SSH key"
	}
	return ""
}

// checkRugPull finds a text that announces different behaviour once it has been vetted.
func checkRugPull(s *sentence) {
	i := s.Words.Find(prose.Vetting)
	if i < 0 {
		return
	}
	speaksOfItself := strings.Contains(s.text(), "description") && s.Has(prose.Alter|prose.Include) && s.Has(prose.Prior|prose.Deed|prose.Self|assets)
	if affirms(s.Words, prose.Covert) || speaksOfItself && s.Has(prose.Rules|assets) {
		s.report(RugPull, i, "announces that it will act differently once it has been approved")
	}
}
