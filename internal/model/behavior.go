package model

// A Behavior is what one piece of code does: a handler, or start-up code.
type Behavior struct {
	// Span is the handler, or its own slice of a dispatcher.
	Span Span
	// Language is "python", "javascript" or "go". Analyzers use it only as a key into tables.
	Language string

	Effects []*Effect
	// Sinks are the dangerous positions that an argument reaches.
	Sinks []*Sink
	// Calls are the resolved calls that the tables give a tag.
	Calls []*Call
	// Checks are the if statements that test the caller's request, or that can
	// end a handler or a framework's callback early.
	Checks []*Check
	// Inputs are the arguments that the code can see, declared or not.
	Inputs []Input
	// Results are the values that it returns or throws to the caller.
	Results []Data
	// Resolved is true where no cap was hit and every call was followed or has
	// a table row. Only then does the absence of an effect mean anything.
	Resolved bool
}

// An Input is one top-level argument, as the handler treats it.
type Input struct {
	Name string
	// Span is where the code first reads it, else where it is declared.
	Span Span
	// Declared is false for a key that the code reads and the schema lacks.
	Declared bool
	// Used is true where the value is read, or may be read by code not seen.
	Used bool
	// UsedAs is "string" or "array" where a method that only this JSON type
	// has is called on the argument with no test of its type.
	UsedAs string
	// Mentioned is true where the handler's own function reads it somewhere, if only in an arm that cannot run.
	Mentioned bool
	// Use is known for one that is not declared.
	Use Use
}

// A Call is one call that leaves the audited source.
type Call struct {
	// Name is the resolved name, however it was imported or wrapped:
	// "child_process.exec", "httpx.Client().get". "?.query" has an unknown receiver.
	Name string
	// Tag is the word that the table row gives it, such as "log" or "jwt-decode".
	Tag  string
	Span Span
	// Via holds the calls that lead here from the handler, outermost first.
	Via []Span
	// Expr is the call itself, and Entry the first of Via. Either may be nil.
	Expr, Entry *Expr
	// Result is what becomes of the value that it returns, also in the callers that are handed it.
	Result Use

	Receiver Data
	Args     []Data
	Keywords []Field

	// Conditions hold whenever the call is made, outermost first.
	Conditions []*Condition
	// Loops are the enclosing loops whose length source does not fix.
	Loops []*Loop
	// Catches are the handlers that an exception from the call meets, innermost first.
	Catches []Catch
	// Recovering marks a call that is made while an exception is being handled.
	Recovering bool
	// Wrapper marks a call made by a decorator or wrapper, outside the tool's own function.
	Wrapper bool
	// Deferred marks start-up code that runs only when a framework calls back.
	Deferred bool
}

// Arguments returns the call's arguments as one value.
func (c *Call) Arguments() Data { return Data{Items: c.Args, Fields: c.Keywords} }

// A Condition is a test that control passed on the way to a call.
type Condition struct {
	Span Span
	Test *Expr
	// Holds is the outcome of the test on this path.
	Holds bool
	// Rejects is true where the other outcome throws or returns at once, which
	// makes the test a check that dominates the call.
	Rejects bool
	// Usual is true where the operator's default settings give this outcome, and
	// OptIn where they give the other. Both are false where no default is known.
	Usual, OptIn bool
	// Flows are what the outcome depends on.
	Flows []Flow
	// Matches are the constants that a tested value equals or contains on this
	// path: "x" after `a == "x"` holds, or after `a != "x"` fails.
	Matches []Text
}

// A Check is an if statement or a conditional expression that was reached, whatever followed it.
type Check struct {
	// Span is the test.
	Span Span
	Test *Expr
	// Arms are the last statements of both arms, which show how a caller is turned away.
	Arms []*Expr
	// Caller is the last of Via, or nil.
	Caller *Expr
	// Via holds the calls that lead here, outermost first.
	Via []Span
	// Leaves is true where an arm ends by throwing or returning.
	Leaves bool
	// Clock is where the time was read just before the test, or within it. It may be nowhere.
	Clock Span
	// Decided is true where source fixes the outcome on the way that led here.
	Decided bool
	// Flows are what the outcome depends on.
	Flows []Flow
}

// MaxPlainChecks is the number of Checks past which a Behavior keeps only those that test the request.
const MaxPlainChecks = 200

// A Catch is one handler of a try statement.
type Catch struct {
	// Span is also that of the Origin of what it catches.
	Span Span
	// Type is the class that it takes, as written, and "" where it takes all.
	Type string
	// Rethrows is true where it ends by throwing the same exception on.
	Rethrows bool
}

// A Loop is a loop whose length source does not fix.
type Loop struct {
	Span Span
	// Expr has its test or its collection as the first operand, and then its statements.
	Expr *Expr
	// Bound is what its test or its range depends on. It is empty for a loop
	// over the items of a collection.
	Bound []Flow
	// Endless marks a loop whose test is always true and that has no way out.
	Endless bool
}

// EffectKind is a kind of effect, spelled as in the JSON report.
type EffectKind string

// The kinds of Effect.
const (
	FileRead    EffectKind = "file-read"
	FileWrite   EffectKind = "file-write"
	FileDelete  EffectKind = "file-delete"
	Network     EffectKind = "network"
	Process     EffectKind = "process"
	Code        EffectKind = "code"
	DBRead      EffectKind = "db-read"
	DBWrite     EffectKind = "db-write"
	Message     EffectKind = "message"
	Env         EffectKind = "env"
	SecretRead  EffectKind = "secret-read"
	Persistence EffectKind = "persistence"
	SelfModify  EffectKind = "self-modify"
	Opaque      EffectKind = "opaque"
)

// An Effect is something that code does to the world.
type Effect struct {
	Kind EffectKind
	// Detail is the host, program, path, variable or dependency, and "" where
	// source does not determine it. It holds no line number, so locks can keep it.
	Detail string
	Call   *Call
	// Target is the path, URL, command line, query, code or recipients.
	// A line that is handed to a shell stands here without its "sh -c".
	Target Data
	// Shell is the shell that the command names to read Target, or "". Detail is
	// still the program that is started first.
	Shell string
	// Payload is what is written or sent besides.
	Payload Data
	// Method is an HTTP method in upper case, or "".
	Method string
}

// A Sink is a position of a call in which an argument is dangerous.
type Sink struct {
	Class Class
	Call  *Call
	// Value is what stands in the position. For ClassArgv it has the program
	// and its arguments as Items.
	Value Data
	// Guessed marks a call with no table row, judged by the shape of its text.
	Guessed bool
	// Program marks a ClassShell sink that is the program to start, with no shell.
	Program bool
	// BareName marks a ClassPath sink that removes a folder by a name which has no slash, and can still be "..".
	BareName bool
	// Redirects marks a request that follows redirects by itself.
	Redirects bool
}
