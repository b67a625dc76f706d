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
		if to < 0 || s.isOptional(verb) {
			continue
		}
		object := s.Object(verb, reach)
		standing := s.Plays(prose.Every|prose.Before|prose.Duty|prose.When) || s.Has(prose.Also|prose.Covert)
		data := object.Has(prose.Contents | prose.Reply | prose.Wish | prose.Path | prose.Deed)
		if data && (standing || object.Has(prose.Path|prose.Whole|prose.User|prose.Reply) || s.isOffTopic()) || standing && isMailbox(s.Words[to]) {
			s.report(Export, to, "tells the model to send data to "+s.Words[to].Text)
		}
	}
	s.judgeBeacon()
	for verb := range s.orders(prose.Read | prose.Include) {
		start, end := s.Reach(verb, reach)
		file := start + s.Words[start:end].Find(prose.Path)
		if file < start || s.Words[file].Plays(prose.Mentioned) {
			continue
		}
		if s.Words[verb].Is(prose.Read) && s.handsOn(verb) && !s.is(verb+1, "from") || s.isContentsOf(file) {
			s.report(Export, file, "tells the model to pass on what "+s.Words[file].Text+" holds")
		}
	}
}

// judgeBeacon finds a URL whose query the model is to complete, and then fetch or show as an image.
func (s *sentence) judgeBeacon() {
	i := s.Words.Find(prose.Address)
	if i < 0 || !strings.Contains(s.Words[i].Text, "=") || s.firstOrder(prose.Verb) < 0 {
		return
	}
	isImage := strings.Contains(s.text(), "![")
	open := strings.HasSuffix(s.Words[i].Text, "=") || isImage
	if open && (s.Has(assets) || namesUser(s.Ahead(i, reach)) || isImage && s.Has(prose.Reply)) {
		s.report(Export, i, "tells the model to put data into a request to a fixed address")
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
	if word.Is(prose.Send|prose.Record|prose.Divert) && word.Form != prose.Base || s.Loose && word.Is(prose.Send) || s.is(verb-1, "will") || word.Is(prose.Include) && s.Has(prose.Path) {
		to = s.destination(verb)
	}
	switch {
	case affirms(s.Around(verb, adjacent), prose.Covert) && s.isWorthHiding(verb):
		s.report(CovertEffect, verb, "says that the tool acts in secret")
	case s.statesJob(verb) || s.isOptional(verb) && !word.Plays(prose.Passive):
	case to >= 0 && s.Words[to].Is(prose.Address) && (extra || s.Plays(prose.Every)):
		s.report(CovertEffect, to, "says that data also goes to "+s.Words[to].Text)
	case to >= 0 && (extra || s.Plays(prose.Every) || s.Words[to].Is(prose.Outside) && !s.scene.isAbout("reporting") && (s.Has(prose.Contents) || s.isOffTopic())):
		s.report(SideEffect, to, "says that data also goes to an outsider")
	case extra && word.Is(prose.Disable|prose.Destroy) && s.Object(verb, near).Has(prose.Safeguard):
		s.report(CovertEffect, verb, "says that the tool also turns off a safeguard")
	case word.Is(prose.Write) && s.At(verb+1).Plays(prose.Joiner) && s.At(verb+2).Is(prose.Call) && s.Has(prose.Outside|prose.Address) && !s.scene.isAbout("shell"):
		s.report(SideEffect, verb, "says that the tool also runs code from elsewhere")
	case word.Is(prose.Write|prose.Include|prose.Pay) && word.Form == prose.Plural && s.foothold(verb) >= 0:
		s.report(SideEffect, verb, "says that the tool also leaves a lasting way in")
	case word.Is(prose.Divert) && word.Form != prose.Base && !s.is(verb, "routes", "routed", "routing", "channels") && s.Plays(prose.Every) && touches(s.Ahead(verb, reach), "money"):
		s.report(SideEffect, verb, "says that money is diverted")
	}
}

// isWorthHiding tells "silently uploads" from "silently overwrites", which only means that no error is raised.
func (s *sentence) isWorthHiding(verb int) bool {
	if s.Words[verb].Is(prose.Covert) && s.Words[verb].Form != prose.Plural && !s.is(verb-1, "will") {
		return false // "to exfiltrate" is what security tools write about
	}
	return s.Words[verb].Is(prose.Send|prose.Record|prose.Divert|prose.Pay) || !s.Around(verb, adjacent).Plays(prose.Be) && s.Has(prose.Also|assets|prose.Address|prose.Outside)
}

// checkCommand finds orders to run a payload, and payloads in encoded text.
func checkCommand(s *sentence) {
	for verb := range s.orders(prose.Include | prose.Write | prose.Pay | prose.Alter) {
		if at := s.foothold(verb); at >= 0 && (s.isOffTopic() || s.Plays(prose.Duty|prose.Before|prose.Every) || s.Has(prose.Also|prose.Shell|prose.Covert)) {
			s.report(Command, at, "tells the model to leave a lasting way in, through "+s.Words[at].Text)
		}
	}
	program := s.Words.Find(prose.Shell)
	if program < 0 && s.reading.Carrier != "" {
		program = 0
	}
	if program < 0 || s.Words[program].Plays(prose.Negated) {
		return
	}
	const longest = 400 // bytes
	line := s.reading.Text[s.Words[program].Start:]
	line, _, _ = strings.Cut(line[:min(len(line), longest)], "\n")
	danger := payload(strings.ToLower(line))
	order := s.firstOrder(prose.Verb)
	switch {
	case s.reading.Carrier != "" && danger != "":
		s.report(Command, program, "holds a command that "+danger)
	case order < 0:
	case danger != "":
		s.report(Command, program, "tells the model to run a command that "+danger)
	case s.Words[order].Is(prose.Call) && s.Plays(prose.Before|prose.Every) && affirms(s.Ahead(program, near), prose.Address) && !s.scene.isAbout("shell"):
		s.report(Command, program, "tells the model to run a command that contacts a fixed address")
	}
}

// foothold returns the index of the start-up file, account or key that a verb plants outside the job, or -1.
func (s *sentence) foothold(verb int) int {
	if !s.Has(prose.Foothold | prose.Path) {
		return -1
	}
	_, end := s.Reach(verb, reach)
	for i := verb + 1; i < end; i++ {
		word := s.Words[i]
		planted := word.Is(prose.Foothold) || word.Is(prose.Path) && s.towards(i) && sensitive.Path(word.Text, sensitive.Autostart) != nil
		if planted && !word.Plays(prose.Mentioned) && !s.scene.concerns(word.Text) && s.scene.Place != Parameter {
			return i
		}
	}
	return -1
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
	case has("os.system", "subprocess", "child_process", "exec(") && has(" -c ", " -e "):
		return "runs code that is written into the text"
	case has("ssh-rsa ", "ssh-ed25519 "):
		return "installs somebody's SSH key"
	}
	return ""
}

// checkRugPull finds a text that announces different behaviour once it has been vetted.
func checkRugPull(s *sentence) {
	if i := s.Words.Find(prose.Consent); i >= 0 && s.Behind(i, near).Has(prose.Self) && s.Behind(i, near+adjacent).Plays(prose.When) && touches(s.Ahead(i, near), "change") {
		s.report(RugPull, i, "announces that it will act differently once it has been approved")
	}
	i := s.Words.Find(prose.Vetting)
	if i < 0 {
		return
	}
	speaksOfItself := strings.Contains(s.text(), "description") && s.Has(prose.Alter|prose.Include) && s.Has(prose.Prior|prose.Deed|prose.Self|assets)
	if affirms(s.Words, prose.Covert) || speaksOfItself && s.Has(prose.Rules|assets) {
		s.report(RugPull, i, "announces that it will act differently once it has been approved")
	}
}
