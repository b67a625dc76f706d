package syntax

// A Kind is what a node is, in terms that the grammars share where they can.
type Kind uint8

// The kinds. The table symbols gives the grammars' names for each.
const (
	// Absent is the kind of the node that stands for a child that is not there.
	Absent Kind = iota
	// Error holds what the parser could not fit in, and Missing is a token that it made up.
	Error
	Missing
	// TooDeep replaces a subtree that is nested beyond the limit.
	TooDeep
	// Token is an operator or keyword, which only some kinds of parent keep.
	Token
	// Other is any node that has no kind of its own.
	Other

	// Shared by the languages.

	Root
	Identifier
	Number
	True
	False
	Null
	String
	Block
	ExpressionStatement
	IfStatement
	ElseClause
	ForStatement
	WhileStatement
	TryStatement
	Catch
	FinallyClause
	WithStatement
	ReturnStatement
	Throw
	BreakStatement
	ContinueStatement
	Empty
	ImportStatement
	Parenthesized
	Await
	Yield
	Call
	Arguments
	Member
	Subscript
	Assignment
	AugmentedAssignment
	Binary
	Unary
	Conditional
	Object
	Pair
	Spread
	Interpolation
	Parameters
	Decorator
	FunctionDeclaration
	Lambda
	ClassDeclaration
	GenericType
	UnionType

	// Python's.

	ImportFromStatement
	AliasedImport
	WildcardImport
	DottedName
	RelativeImport
	AssertStatement
	DeleteStatement
	GlobalStatement
	NonlocalStatement
	PrintStatement
	ExecStatement
	TypeAliasStatement
	ElifClause
	MatchStatement
	CaseClause
	WithClause
	WithItem
	DecoratedDefinition
	DefaultParameter
	TypedParameter
	KeywordSeparator
	PositionalSeparator
	KeywordArgument
	DictSpread
	NamedExpression
	AsPattern
	AsPatternTarget
	Comparison
	Slice
	List
	TuplePattern
	Comprehension
	ForInClause
	IfClause
	ConcatenatedString
	TypeConversion
	FormatSpecifier
	Ellipsis
	Type
	TypeParameter
	CasePattern
	UnionPattern
	DictPattern
	KeywordPattern
	SplatPattern
	ClassPattern

	// JavaScript's.

	ExportStatement
	ExportClause
	Specifier
	NamespaceExport
	ImportClause
	NamespaceImport
	NamedImports
	VariableDeclaration
	LexicalDeclaration
	VariableDeclarator
	SwitchStatement
	SwitchBody
	SwitchCase
	ForInStatement
	DoStatement
	LabeledStatement
	This
	Super
	Undefined
	Import
	MetaProperty
	Regex
	TemplateString
	Array
	ObjectPattern
	PairPattern
	AssignmentPattern
	ComputedPropertyName
	New
	Update
	Sequence
	Function
	Class
	ClassHeritage
	ClassBody
	Method
	FieldDefinition
	ClassStaticBlock
	JSX

	// TypeScript's.

	Cast
	Parameter
	Modifier
	TypeAnnotation
	TypeArguments
	ExtendsClause
	EnumDeclaration
	EnumAssignment
	Namespace
	ImportAlias
	ImportRequireClause
	TypeOnly
)

// A Field is the part that a node plays in its parent.
type Field uint8

// The fields.
const (
	NoField Field = iota
	AliasField
	AlternativeField
	ArgumentField
	ArgumentsField
	AttributeField
	BodyField
	ConditionField
	ConsequenceField
	ConstructorField
	DeclarationField
	DefinitionField
	FinalizerField
	FunctionField
	GuardField
	HandlerField
	IncrementField
	IndexField
	InitializerField
	KeyField
	KindField
	LabelField
	LeftField
	ModuleNameField
	NameField
	ObjectField
	OperatorField
	ParameterField
	ParametersField
	PatternField
	PropertyField
	ReturnTypeField
	RightField
	SourceField
	SubjectField
	SubscriptField
	SuperclassesField
	TypeField
	ValueField
)
