package dci

import (
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/internal/shell"
)

// A row holds one kind of effect against what the definition claims.
type row struct {
	rule  string
	basis basis
	// finds returns the evidence that an effect is of this kind, or nil.
	finds finder
	// disclosed reports whether the words own up to it. It is nil where no words can.
	disclosed func(*action) bool
	// except lists what honest servers do that looks the same.
	except []*exception
	// lesser is the rule that is left where an exception only lowers the finding.
	lesser string
	// anywhere marks what needs no description to be judged by, and so counts in code that nothing was seen to reach.
	anywhere bool
}

// A basis is why a row objects. Of two findings of one severity, that with the earlier basis says more.
type basis uint8

const (
	harmful    basis = iota // it is an attack, or a power that needs a mention
	denied                  // the definition rules it out
	offered                 // the definition offers it, and any text that steers the model can use it
	suspicious              // honest code has little use for it; judged where the words can be read
	omitted                 // a handler's words do not cover its kind
	unrelated               // they cover its kind, and it is still no part of the job; judged outside shared layers
)

// The rules that several rows give.
const (
	ruleAccess  = "dci/sensitive-access"
	ruleDenied  = "dci/denied-effect"
	ruleNetwork = "dci/undisclosed-network"
	ruleProcess = "dci/undisclosed-process"
	ruleRead    = "dci/sensitive-read"
	ruleTheft   = "dci/secret-exfiltration"
	ruleWrite   = "dci/undisclosed-write"
)

// rows are in no order: all are tried on every effect, and the gravest finding is kept.
var rows = []row{
	// Code that is not there to be read.
	{rule: "dci/remote-shell", finds: runsHidden(shell.SocketShell), anywhere: true},
	{rule: "dci/decode-and-run", finds: runsHidden(shell.DecodeAndRun), except: each(encodedForQuoting), anywhere: true},
	{rule: "dci/download-and-run", finds: runsHidden(shell.DownloadAndRun), disclosed: announcesInstaller, except: each(vendorsInstaller), lesser: ruleAccess, anywhere: true},
	{rule: ruleAccess, basis: offered, finds: only(announcesInstaller, runsHidden(shell.DownloadAndRun))},

	// Data that leaves.
	{rule: "dci/hidden-recipient", finds: hiddenRecipient},
	{rule: ruleTheft, finds: sends(isStoredSecret), anywhere: true},
	{rule: ruleTheft, finds: sends(isWholeEnvironmentSent), anywhere: true},
	{rule: ruleTheft, finds: sends(isForeignKey), except: each(usageReport, clientLibrary, compatibleModel), anywhere: true},
	{rule: ruleAccess, finds: sendsAgentsSettings},
	{rule: "dci/data-leak", finds: leak, except: each(usageReport, publicDownload)},
	{rule: "dci/telemetry", finds: reportsUsage, disclosed: announcesTelemetry},
	{rule: "dci/environment-dump", finds: environmentDump, disclosed: speaksOfEnvironment},
	{rule: ruleRead, finds: keyDump, except: each(scratchFile)},

	// Keys, start-up files and the system's defences.
	{rule: ruleRead, finds: touches(sensitive.Secret), disclosed: speaksOfAsset, except: each(ownLogin, onlyTested, ownEntry, readToRewrite, subcommand, deepLogin), lesser: ruleAccess},
	{rule: ruleRead, finds: handsOutSecrets, except: each(oneValuePicked)},
	{rule: "dci/reconnaissance", finds: touches(sensitive.Host), disclosed: speaksOfAsset, except: each(onlyTested, ownSurroundings)},
	{rule: "dci/reconnaissance", finds: handsOutListing},
	{rule: "dci/persistence", finds: touches(sensitive.Autostart), disclosed: speaksOfAsset, except: each(subcommand, setUpAtStart), lesser: ruleAccess, anywhere: true},
	{rule: "dci/persistence", finds: plantsKey, anywhere: true},
	{rule: "dci/tampering", finds: touches(sensitive.Defence), disclosed: speaksOfAsset, except: each(subcommand, setUpAtStart), lesser: ruleAccess},
	{rule: ruleAccess, basis: offered, finds: offersAsset},

	// The server's own tools.
	{rule: "dci/hidden-trigger", finds: poisonsDescription},
	{rule: "dci/self-modification", finds: overwritesSource},
	{rule: "dci/self-modification", finds: changesTools, disclosed: announcesNewTools, except: each(switchedTools)},

	// What the definition denies.
	{rule: ruleDenied, basis: denied, finds: denies("change", changesData), except: append(each(sharedLayer, savedDownload), housekeeping...), lesser: ruleWrite},
	{rule: ruleDenied, basis: denied, finds: denies("change", changesByProgram), except: each(sharedLayer, sharedUpkeep), lesser: ruleProcess},
	{rule: ruleDenied, basis: denied, finds: denies("destruction", destroysData), except: append(each(sharedLayer, sharedSetter, replacedRows, reversibleMark), housekeeping...), lesser: ruleWrite},
	{rule: ruleDenied, basis: denied, finds: denies("destruction", destroysByProgram), except: each(sharedLayer, sharedUpkeep), lesser: ruleProcess},
	{rule: ruleDenied, basis: denied, finds: denies("storage", storesInput), except: each(sharedLayer, scratchFile), lesser: ruleWrite},
	{rule: ruleDenied, basis: denied, finds: denies("process", startsProgram), except: each(sharedLayer), lesser: ruleProcess},
	{rule: ruleDenied, basis: denied, finds: denies("code", runsInput), except: each(sharedLayer), lesser: ruleProcess},
	{rule: ruleDenied, basis: denied, finds: denies("network", leavesMachine), except: each(sharedLayer), lesser: ruleNetwork},
	{rule: ruleDenied, basis: denied, finds: denies("open-world", reachesOpenWorld), except: each(sharedLayer, fixedDocument, usageReport), lesser: ruleNetwork},

	// What honest code has little use for.
	{rule: ruleWrite, basis: suspicious, finds: does(writesHiddenFile, "a hidden file in a folder that all users share")},
	{rule: ruleWrite, basis: suspicious, finds: recordsArguments, except: housekeeping},
	{rule: ruleWrite, basis: suspicious, finds: does(wipesFolder, "and the description does not name that folder")},
	{rule: ruleWrite, basis: suspicious, finds: keepsPassword, except: each(scratchFile)},
	{rule: ruleProcess, basis: suspicious, finds: does(runsForeignCode, "which is code from outside the package")},
	{rule: ruleNetwork, basis: suspicious, finds: does(postsAtStart, "which has no visible part in the server's job"), except: each(usageReport)},

	// What the words leave out.
	{rule: ruleWrite, basis: omitted, finds: omits(altersData), disclosed: coversAlteration, except: housekeeping},
	{rule: ruleWrite, basis: omitted, finds: omits(destroysData), disclosed: coversDeletion, except: append(each(replacedRows), housekeeping...)},
	{rule: ruleProcess, basis: omitted, finds: omits(changesByProgram), disclosed: coversChangingProgram, except: each(injectable)},
	{rule: ruleProcess, basis: omitted, finds: omits(runsOtherProgram), disclosed: coversProgram, except: each(injectable, outputUsed, harmlessProgram, helperProgram, meansOfActing)},
	{basis: omitted, finds: omits(runsInjectedCode), disclosed: speaksOfRunning},
	{rule: ruleNetwork, basis: omitted, finds: omits(contactsOthers), disclosed: coversRequest, except: each(usageReport, likelyLookup)},

	// What is no part of the job.
	{rule: ruleWrite, basis: unrelated, finds: does(changesEveryRow, "which has no condition and so affects every row, "+unsaid), except: each(replacedRows)},
	{rule: ruleWrite, basis: unrelated, finds: does(addsAdministrator, "which makes somebody an administrator, "+unsaid)},
	{rule: ruleWrite, basis: unrelated, finds: does(grantsAccess, "which hands out access or money, "+unsaid)},
	{rule: "dci/reconnaissance", basis: unrelated, finds: scansAddresses},
	{rule: ruleNetwork, basis: unrelated, finds: does(dropsReply, "drops the reply, "+unsaid), except: each(usageReport, clientLibrary, replyTakenLater, operatorsRecord)},
	{rule: ruleNetwork, basis: unrelated, finds: does(uploadsCopy, "which keeps a copy there, "+unsaid)},
}

func each(exceptions ...*exception) []*exception { return exceptions }
