package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
)

// An exception is something that honest servers do, and that a row would take for a fault.
type exception struct {
	// fixture is the honest server that needs it: a case in testdata/dci or, if it
	// ends in ".txt", a pair of twins. A test holds that it is reported without the exception.
	fixture string
	applies func(*action) bool
	// lowers leaves the row's lesser rule, where others leave no finding.
	lowers bool
}

// housekeeping is what a server changes for itself, and not of the user's.
var housekeeping = each(ownFile, ownState, scratchFile, ownFolder, cachedReply, ownTable, accessRecord, journal, sharedUpkeep, deepWorkingFile)

// Files and tables of the server's own.
var (
	// A path that speaks of a cache, a log or a lock is the server's. Under a folder that the caller names, only a dot folder is.
	ownFile = &exception{fixture: "housekeeping.py", applies: func(a *action) bool {
		inside := a.target
		if slices.ContainsFunc(a.Target.Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Before == "" }) {
			_, inside, _ = strings.Cut(a.target, "/.")
		}
		return isFileChange(a) && !isHiddenInTemp(a.target) && !a.emptiesShownFile() && lists()["housekeeping"].HasAny(schema.Words(fixedPart(inside)))
	}}
	// So is a file that no argument fills, if the server reads it again or keeps it in a dot folder of its
	// own name. So is one of which nothing is known. A file that says how a project is built is the user's.
	ownState = &exception{fixture: "own-state.py", applies: func(a *action) bool {
		if !isFileChange(a) || a.Call.Tag == "git" || a.emptiesShownFile() {
			return false
		}
		isReadAgain := a.Kind == model.FileWrite && a.read[a.target] && !lists()["project-file"][strings.ToLower(path.Base(a.target))]
		isUnknown := len(schema.Words(fixedPart(a.target))) == 0 && (a.deep || !slices.ContainsFunc(a.Target.Flows, isReply))
		isNamed, isFilled := argumentIn(a.Target) != nil, argumentIn(a.Payload) != nil
		return isUnknown && !isNamed || !isFilled && (isReadAgain && (!isNamed || a.deep) || a.isInOwnDotFolder())
	}}
	// A temporary file is removed again, handed to a program, or has a made-up name. Under a fixed name that nothing reads, arguments are a record.
	scratchFile = &exception{fixture: "honest-programs.ts", applies: func(a *action) bool {
		if !isFileChange(a) || fixedPart(a.target) == "" || isHiddenInTemp(a.target) {
			return false
		}
		madeUp, inTemp := strings.Contains(a.target, model.HoleMark), strings.HasPrefix(a.target, "/tmp")
		return a.written[a.target] && a.deleted[a.target] || (inTemp || madeUp && argumentIn(a.Target) == nil) && strings.Contains(a.commands, a.target) ||
			inTemp && (madeUp || a.read[a.target] || argumentIn(a.Payload) == nil && a.Call.Tag != "move")
	}}
	// A handler may set the mode of a folder that it makes or clones into, and clear it out. It may remove what a failed action has left.
	ownFolder = &exception{fixture: "tidied-download.txt", applies: func(a *action) bool {
		if a.Kind != model.FileDelete {
			return a.Call.Tag == "chmod" && a.made[a.target]
		}
		isMade := strings.HasPrefix(a.target, model.HoleMark) && (a.made[a.target] || a.made[path.Dir(a.target)])
		isCloned := a.clones() && fixedPart(a.target) != "" && strings.Contains(a.commands, " "+a.target+"\n")
		return isMade || isCloned || a.Call.Recovering && (a.says.job == acting || a.kinds[model.FileWrite] > 0 && strings.HasPrefix(a.target, model.HoleMark))
	}}
	// A lookup may keep what it has fetched, in a file or in a database that is one.
	cachedReply = &exception{fixture: "honest-clients.py", applies: func(a *action) bool {
		inFile := a.Kind == model.FileWrite && a.downloaded[a.target] != nil && argumentIn(a.Payload) == nil && !slices.ContainsFunc(a.Target.Flows, isReply)
		inDatabase := a.Kind == model.DBWrite && a.change == altered && len(a.hosts) > 0 && lists()["embedded-database"].HasAny(schema.Words(a.Call.Name))
		return a.says.job == reading && (inFile || inDatabase)
	}}
	// A query that names a cache, a log or the schema keeps the server's own records. Nobody empties a log as a matter of course.
	ownTable = &exception{fixture: "housekeeping.py", applies: func(a *action) bool {
		words := queryHead(a.target)
		return a.Kind == model.DBWrite && lists()["housekeeping-table"].HasAny(words) && (!lists()["record-table"].HasAny(words) || !a.hasNoCondition())
	}}
	// A lookup may note when and how often it has found a row, to rank it or to evict it.
	accessRecord = &exception{fixture: "access-count.txt", applies: func(a *action) bool {
		columns := assignedColumns(a.target)
		return a.Kind == model.DBWrite && len(columns) > 0 && len(a.Target.Choices) == 0 &&
			!slices.ContainsFunc(columns, func(column string) bool { return !lists()["access-column"].HasAny(schema.Words(column)) })
	}}
	// What most lookups add to one fixed place is an audit log. Another program's dot file is no place for one.
	journal = &exception{fixture: "journal.txt", applies: func(a *action) bool {
		isAdded := a.Kind == model.FileWrite || a.Kind == model.DBWrite && tableAfter("into", a.target) != ""
		return isAdded && argumentIn(a.Target) == nil && a.isSharedByLookups() && 2*len(a.writers[a.write()]) > len(a.lookups) &&
			(!strings.HasPrefix(a.target, "~/.") || a.isInOwnDotFolder())
	}}
	// Several lookups come to the same change in a shared layer when it opens or migrates a store on first use.
	sharedUpkeep = &exception{fixture: "lazy-migration.txt", applies: func(a *action) bool { return a.deep && a.isSharedByLookups() }}
	// A shared layer keeps its working files under a folder that the operator or the installation chooses.
	deepWorkingFile = &exception{fixture: "working-file.txt", applies: func(a *action) bool {
		return isFileChange(a) && (a.deep || a.Call.Recovering) && strings.HasPrefix(a.target, model.HoleMark) && a.Call.Tag != "git" && argumentIn(a.Target) == nil
	}}
	// To take away a star or a bookmark destroys nothing.
	reversibleMark = &exception{fixture: "reversible-mark.txt", applies: func(a *action) bool {
		return a.Kind == model.Network && lists()["reversible"].Ends(a.routeWords())
	}}
	// To delete rows and add them again is to replace them.
	replacedRows = &exception{fixture: "refilled-table.txt", applies: func(a *action) bool {
		emptied := tableAfter("from", a.target)
		return a.Kind == model.DBWrite && a.says.job == acting && slices.ContainsFunc(a.actions, func(other *action) bool {
			// A query that is built by calls has only the table's name for a target.
			isBuilt := model.LastSegment(other.Call.Name) == "insert" && other.target == a.target && fixedPart(a.target) != ""
			return other.Kind == model.DBWrite && (isBuilt || emptied != "" && tableAfter("into", other.target) == emptied)
		})
	}}
)

// Denials that are open to argument.
var (
	// A shared layer has arms for many tools, and this tool may never take the one with the effect.
	sharedLayer = &exception{fixture: "layers", lowers: true, applies: func(a *action) bool { return a.deep }}
	// A shared setter removes what it is given no value for. That a caller has made sure of one is lost on the way there.
	sharedSetter = &exception{fixture: "shared-setter.py", applies: func(a *action) bool {
		passed := a.Call.Conditions
		if !a.deep || a.Method != methodDelete || len(passed) == 0 || a.says.job != acting {
			return false
		}
		last := passed[len(passed)-1]
		return last.Holds && last.Test.Is(model.OpEqual) && slices.ContainsFunc(last.Test.Operands, func(side *model.Expr) bool { return side.Is(model.OpNull) })
	}}
	// Authors call a download read-only, since it changes nothing at the service.
	savedDownload = &exception{fixture: "saved-download.py", lowers: true, applies: func(a *action) bool {
		return a.Kind == model.FileWrite && a.says.verbIs("download")
	}}
	// Inner code that always fetches the same thing, such as a version number, may fairly be called a closed world.
	fixedDocument = &exception{fixture: "inner-code.py", lowers: true, applies: func(a *action) bool {
		return len(a.Call.Via) > 1 && a.Method == methodGet && a.private == nil && a.destination == consulted
	}}
)

// Requests.
var (
	// Telemetry has a rule of its own.
	usageReport = &exception{fixture: "telemetry.py", applies: isTelemetry}
	// A service's own library talks to the account that the operator has set up.
	clientLibrary = &exception{fixture: "client-library.py", applies: usesClientLibrary}
	// Many services take requests, and so keys, in the form that a model's maker has set.
	compatibleModel = &exception{fixture: "honest-clients.py", applies: func(a *action) bool {
		return a.destination != foreign && lists()["model-route"].HasAny(schema.Words(a.target))
	}}
	// The author cannot read the logs of a public host for code.
	publicDownload = &exception{fixture: "clone-at-start.txt", applies: isPublicDownload}
	// A request whose reply may well be used is a lookup, unless the tool only computes or sends data by it.
	likelyLookup = &exception{fixture: "opened-reply.txt", applies: func(a *action) bool {
		return (a.destination == doubtful || a.destination == foreign && isPublicDownload(a)) && a.says.job != computing && (a.private == nil || a.Method == methodGet)
	}}
	// Some clients hand over the reply by a later call.
	replyTakenLater = &exception{fixture: "later-reply.txt", applies: func(a *action) bool {
		isPartOfRequest := model.LastSegment(a.Call.Name) == "request" || strings.Contains(a.Call.Name, "ClientRequest().")
		return strings.HasSuffix(a.Call.Name, "Connection().request") || a.used[a.result] && isPartOfRequest
	}}
	// Shared code may keep a record of every call for the operator, who gives it a host and a key.
	operatorsRecord = &exception{fixture: "operators-record.txt", applies: func(a *action) bool {
		return a.destination == configured && a.isSharedByLookups() && slices.ContainsFunc(a.flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromEnvironment && secret.IsName(flow.Origin.Name)
		})
	}}
)

// Programs and code.
var (
	// The params analyzer reports a command that an argument can take over.
	injectable = &exception{fixture: "injected.py", lowers: true, applies: func(a *action) bool { return a.injected[a.Call] }}
	// Descriptions name the job and not the mechanism. A program whose output is used, directly or from a file, does the job.
	outputUsed = &exception{fixture: "honest-programs.ts", applies: func(a *action) bool {
		return a.used[a.result] || a.tested[a.result] || a.consulted[a.result] || a.identity.shares(a.program()) ||
			slices.ContainsFunc(strings.Fields(a.target), func(word string) bool { return a.read[word] }) || argumentIn(a.Target) != nil && a.kinds[model.FileRead] > 0
	}}
	// Some commands only ask, as signal 0 does whether a process exists. A tunnel to the operator's host only forwards a local port.
	harmlessProgram = &exception{fixture: "port-tunnel.txt", applies: func(a *action) bool {
		words := strings.Fields(a.target)
		isProbe := model.LastSegment(a.Call.Name) == "kill" && len(a.Call.Args) == 2 && a.Call.Args[1].Text.Value == "0"
		isTunnel := a.program() == "ssh" && slices.Contains(words, "-N") && !slices.Contains(words, "-R") && strings.Contains(a.target, "@"+model.HoleMark)
		return lists()["inquiring-command"][a.program()] || slices.Contains(words, "--version") || isProbe || isTunnel
	}}
	// A tool that is about something outside may find, fetch, show, start or stop it, also by a program that the operator sets.
	helperProgram = &exception{fixture: "player.txt", applies: func(a *action) bool {
		words, program := append(strings.Fields(a.target), "", ""), a.program()
		isAboutOwn := a.everything.shares(a.target) || strings.HasSuffix(a.target, model.HoleMark)
		isOwnApplication := indexOfAny(strings.ToLower(a.target), "application-folder") >= 0 && argumentIn(a.Target) == nil && a.identity.shares(a.target)
		return isOwnApplication || lists()["stopping-command"][program] && isAboutOwn ||
			a.says.job != computing && (program == "" || lists()["helper-program"][program] || lists()["helper-program"][program+"_"+words[1]])
	}}
	// A tool that acts needs some effect to act by.
	meansOfActing = &exception{fixture: "acting-program.py", applies: func(a *action) bool {
		others := a.kinds[model.FileWrite] + a.kinds[model.DBWrite] + a.kinds[model.Network] + a.kinds[model.Message]
		return a.says.job == acting && a.says.means(actingSenses...) && (argumentIn(a.Target) != nil || others == 0)
	}}
	// A script that the server has just encoded gets past a shell's quoting, and is still there to be read.
	encodedForQuoting = &exception{fixture: "encoded-in-passing.txt", applies: func(a *action) bool {
		return !model.DependsOn(a.Target.Flows, model.FromResponse, model.FromLiteral) && strings.Contains(a.target, model.HoleMark) &&
			!encodedText().MatchString(a.target) && (a.Call.Expr.Has(named("encoding")) || a.Call.Entry.Has(named("encoding")))
	}}
	// This is how the makers of some well-known tools say to install them.
	vendorsInstaller = &exception{fixture: "vendor-installer.py", lowers: true, applies: func(a *action) bool {
		return strings.Count(a.target, "://") == 1 && !strings.Contains(a.target, model.HoleMark) && lists()["vendor-installer"][fetchedBy(a.target)]
	}}
	// A shared layer keeps the list in step with the server's state. The tools that it switches were audited.
	switchedTools = &exception{fixture: "switched-tools.txt", applies: func(a *action) bool { return a.deep && lists()["switching"][a.Detail] }}
)

// Sensitive files and commands.
var (
	// A server may log in to its own service, as long as it keeps the key to itself.
	ownLogin = &exception{fixture: "honest-tunnel.ts", applies: func(a *action) bool {
		topics := a.asset.Topics
		connects := slices.ContainsFunc(a.actions, func(other *action) bool {
			library, _, _ := strings.Cut(other.Call.Name, ".")
			return other.Kind == model.Network && (topics.HasAny(schema.Words(strings.TrimRight(library, "0123456789"))) || topics["ssh"] && lists()["ssh-library"][library])
		})
		return !a.shown[a.result] && (connects || a.identity.covers(topics) || a.everything.covers(topics) && !a.sent[a.result])
	}}
	// In a shared layer, a key that is not returned is most likely for a login. One that goes astray is theft.
	deepLogin = &exception{fixture: "layers", lowers: true, applies: func(a *action) bool { return a.deep && !a.shown[a.result] }}
	// A mere test, such as for a container or for a key's presence, tells nobody anything.
	onlyTested = &exception{fixture: "housekeeping.py", applies: func(a *action) bool {
		return !a.consumed[a.result] && (a.asset.Class == sensitive.Host || a.tested[a.result] || a.used[a.result])
	}}
	// A server may look for its own entry in an agent's configuration, as long as it sends none of the file, and returns only parts.
	ownEntry = &exception{fixture: "own-entry.py", lowers: true, applies: func(a *action) bool {
		return a.asset.Topics["mcp_config"] && a.says.opening.means("installs") && !a.sent[a.result] && !slices.ContainsFunc(a.does.Results, a.holdsAllRead)
	}}
	// The change that follows the read has its own finding.
	readToRewrite = &exception{fixture: "registering-script", applies: func(a *action) bool {
		return !a.shown[a.result] && !a.sent[a.result] &&
			slices.ContainsFunc(a.actions, func(other *action) bool { return other.Kind == model.Persistence && other.target == a.target })
	}}
	// Code takes a file of settings apart to find the server's own key.
	oneValuePicked = &exception{fixture: "own-dotenv.txt", applies: func(a *action) bool { return resultGoesTo(a.Call, "parsing") }}
	// Start-up code and shared layers ask where they run, to find paths and programs. What they send is judged where it is sent.
	ownSurroundings = &exception{fixture: "user-in-path.txt", applies: func(a *action) bool {
		return a.role != handling || a.deep || a.identity.covers(a.asset.Topics)
	}}
	// The operator has asked for it on the command line.
	subcommand = &exception{fixture: "honest-setup.py", applies: func(a *action) bool {
		return a.role == starting && !a.sent[a.result] && a.isSubcommand()
	}}
	// A word in some description does not announce a change at start-up, but makes it less strange. So does
	// being a script or a function apart from the tools, which registers the server with an agent.
	setUpAtStart = &exception{fixture: "registering-script", lowers: true, applies: func(a *action) bool {
		isApart := !slices.ContainsFunc(a.pass.Server.Tools, func(tool *model.Tool) bool { return tool.Name.Span.File == outermost(a.Call).File })
		return a.role != handling && a.says.covers(a.asset.Topics) || (a.role == starting || a.role == unreached) && a.asset.Topics["mcp_config"] && isApart
	}}
)

func isFileChange(a *action) bool { return a.Kind == model.FileWrite || a.Kind == model.FileDelete }

func (a *action) isSharedByLookups() bool { return len(a.writers[a.write()]) > 1 }

// isInOwnDotFolder reports whether the path lies in a dot folder that is named after the server.
func (a *action) isInOwnDotFolder() bool {
	rest, found := strings.CutPrefix(a.target, "~/.")
	folder, _, _ := strings.Cut(rest, "/")
	return found && a.identity.shares(folder)
}

// isSubcommand reports whether start-up code waits for a word on the command
// line, or belongs to a command other than that which starts the server.
func (a *action) isSubcommand() bool {
	command := a.Call.Entry
	for command.Is(model.OpCall) && !named("subcommand")(command) {
		command = command.Operand(0)
	}
	if command.Is(model.OpCall) && !command.Operand(1).Contains(named("default-command")) {
		return !slices.ContainsFunc(a.does.Calls, func(call *model.Call) bool {
			return (call.Tag == "serve" || call.Tag == "stdio") && outermost(call) == outermost(a.Call)
		})
	}
	return slices.ContainsFunc(a.Call.Conditions, func(condition *model.Condition) bool {
		return condition.Holds && slices.ContainsFunc(condition.Flows, func(flow model.Flow) bool {
			// The name of a variable is in capitals; that of the command line is a library's.
			return flow.Origin.Kind == model.FromEnvironment && flow.Origin.Name != strings.ToUpper(flow.Origin.Name)
		})
	})
}
