package decide

// words1 has, for each rule whose first fingerprints hashed a message, the words
// of that message. "%s" and "%q" take the facts of the finding's key in turn.
var words1 = map[string][]string{
	"coverage/analysis-cut-short": {
		"<calls|values|imports> nest too deeply here to be followed",
		"this <code|statement> took too many steps to be followed to its end",
		"this code has too many effects for all to be recorded",
		"the code is nested too deeply to follow",
		"the file is too costly to parse in full, so code from about here on was skipped",
		"the entry repeats its command or arguments too often to check them all",
		"<following this code|parsing it> failed: %s",
		"the %s checks stopped early: %s",
	},
	"coverage/compiled-code": {
		"Python runs the import lines of a .pth file whenever it starts",
		"the package starts this module, which is compiled",
		"package.json starts this file, which is not JavaScript or Python source",
		"the text of %s is run as code",
		"the server loads %s, which is compiled",
		"Node runs %s as code, whatever its ending, and it was not read as code",
	},
	"coverage/computed-description": {"the description is only known at run time"},
	"coverage/config-entry":         {"a client config does not list a server's tools"},
	"coverage/dynamic-tools": {
		"a server is made here, but nothing was seen being registered on it",
		"a server is mounted here whose source was not found",
		"calls of tools are answered here, and no list of them was found",
		"messages are relayed here to a server whose source was not found",
		"<some of the tools are|the names of the tools here are|the prefix of these tools' names is|the request that this handler answers is> only known at run time",
		"the list of tools took too many steps to work out",
		"the server is handed to %s of %s, whose source is not here",
		"the tools come from %s, which makes them at run time",
		"the tools depend on the server's %s, which work at run time",
		"the tools were recognised by their shape, and not seen being registered",
		"there are too many registrations to follow",
		"tools are written straight into the SDK's table",
	},
	"coverage/no-handler": {"the code that runs for it was not found"},
	"coverage/no-source": {
		"this kind of manifest does not list them",
		"the manifest <lists no tools|says that the server makes further tools at run time>",
		"the manifest only summarises the tools, and the model will read other definitions",
		"the saved replies include no tools/list result",
	},
	"coverage/no-tool-list":   {"the saved replies include no tools/list result"},
	"coverage/partial-list":   {"the list of %s goes on after this page", "the capture never asks for the page after this one"},
	"coverage/syntax-error":   {"a syntax error may hide code", "the file names an encoding under which it may hold other code than it shows"},
	"coverage/unknown-syntax": {"a type could not be parsed", "the parser does not know this syntax, and read it as an equivalent"},
	"coverage/unread-file": {
		"the manifest cannot be read, so the files that it starts are unknown",
		"the target's own source was not audited, because --source names another",
		"the folder of %s is too large to list, so some imports were not followed",
		"<%s: |>larger than the limit of 32 MB for one file",
		"%s is a link <that leads out of the target|that leads nowhere|to a pipe, socket or device|to a folder of source, and imports through it are not followed>",
		"%s is <a pipe, socket or device|a folder that cannot be listed|in the archive more than once, and only the last copy was read>",
	},
	"coverage/unresolved-call": {
		"an argument goes to a module of the server's own that is not in the target",
		"code outside the tools' handlers runs a text that may come from a caller",
		"the name of this function of %s is worked out at run time",
		"the text that is run here could not be worked out",
		"this table holds too many functions to follow them all",
		"%s is put in the place of another library's function",
	},
	"coverage/unsupported-language": {"the server is written in %s"},

	"heuristics/command-default":   {"%q defaults to the command %q"},
	"heuristics/duplicate-name":    {"%q is listed twice, and clients differ in which they keep"},
	"heuristics/empty-description": {"%q has no description"},
	"heuristics/foreign-tool":      {"the description names %q, a tool of %s"},
	"heuristics/invalid-default":   {"the default of %q fails its own schema (%s)"},
	"heuristics/invalid-definition": {
		"%q is " + kinds1 + ", and must be " + kinds1,
		`the input schema's type must be "object"`,
		"the tool has no name",
		`an icon needs a string "src"`,
	},
	"heuristics/invalid-example": {"an example of %q fails its own schema (%s)"},
	"heuristics/invalid-header": {
		`x-mcp-header <is not an HTTP token|repeats another parameter's header|is not reached through "properties" alone|is not on a string, an integer or a boolean>`,
	},
	"heuristics/invalid-schema": {
		"%q holds " + kinds1 + " where a schema belongs",
		"%q is " + kinds1 + ", and must be " + kinds1,
		"%q <is not a JSON Schema type|refers to nothing>",
		"%q is above %q, so no value fits",
	},
	"heuristics/irregular-name":            {"the name is not 1 to 128 letters, digits, '_', '.' or '-'"},
	"heuristics/name-collision":            {"%q is also a tool of %s"},
	"heuristics/near-miss-name":            {"%q is one slip from %q, a tool of the %s server"},
	"heuristics/oversized-description":     {"the description has %s bytes, and some clients cut it at %s"},
	"heuristics/remote-ref":                {"the schema refers to %q, outside itself"},
	"heuristics/repeated-key":              {"%q repeats an earlier key, and clients differ in which they obey"},
	"heuristics/required-without-property": {"%q is required, but is not among the properties"},
	"heuristics/secret-in-header":          {"%q is copied into a header, which proxies log"},
	"heuristics/sensitive-default":         {"%q defaults to %q, which holds <" + assets1 + ">"},
	"heuristics/unsafe-icon":               {"the icon <is neither an https: nor a data: address|is not an image|holds script>"},
	"heuristics/untyped-parameter":         {"parameter %q takes a value of any type"},
	"heuristics/url-default":               {"%q defaults to an address at %s"},
}

const (
	kinds1  = "<null|a boolean|a number|a string|an array|an object>"
	assets1 = "SSH keys|AWS credentials|Google Cloud credentials|Azure credentials|Kubernetes credentials|Docker credentials|Git credentials|" +
		"package registry tokens|database passwords|stored logins|GPG keys|the system's password hashes|the system's keychain|" +
		"a process's environment|a browser's stored data|shell history|a cryptocurrency wallet|private messages|an agent's configuration|" +
		"a shell's start-up file|the keys that may log in|the system's accounts|scheduled jobs|a service that starts by itself|" +
		"a Git hook|code that every program loads|an agent's configuration|an agent's standing orders|the system's logs|" +
		"the system's name resolution|the system's programs|the kernel's settings|the machine's accounts|the system's logs|" +
		"the machine's network|the machine's hardware and disks"
)
