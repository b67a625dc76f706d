// Package rules declares every rule once, and embeds the knowledge tables that
// the engine and the analyzers read.
//
// The ids of the rules stay. This package and those below it are free to change
// in any release: programs use the root package.
package rules

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// families are functions, so that a run which reports nothing builds no rule.
var families = [...]func() []model.Rule{
	authRules, authCredentialsRules, authDefinitionRules, authWebRules,
	documentCoverageRules, sourceCoverageRules,
	dciClaimRules, dciDataRules, dciImplantRules, dciInterfaceRules,
	driftRules,
	definitionRules, schemaRules, nameRules,
	launchCommandRules, launchAccessRules, launchAddressRules, launchPackageRules, launchCredentialRules,
	paramsRules, paramsLesserRules, paramsDefinitionRules,
	policyRules,
	supplyRules,
	poisoningWithIntent, poisoningOrders, poisoningSigns, tdpNamesRules,
}

var sorted = sync.OnceValue(func() []model.Rule {
	var all []model.Rule
	for _, family := range families {
		all = append(all, family()...)
	}
	slices.SortFunc(all, func(a, b model.Rule) int { return strings.Compare(a.ID, b.ID) })
	return all
})

// All returns every rule, sorted by id.
func All() []model.Rule { return slices.Clone(sorted()) }

// Lookup returns the rule with the id, and whether there is one.
func Lookup(id string) (model.Rule, bool) {
	all := sorted()
	i, found := slices.BinarySearchFunc(all, id, func(rule model.Rule, id string) int { return strings.Compare(rule.ID, id) })
	if !found {
		return model.Rule{}, false
	}
	return all[i], true
}

//go:embed tables
var tables embed.FS

// Table returns a file under tables/, all the .txt files of a folder there, or
// "". The names and formats of the tables are not part of the stable interface.
func Table(name string) string {
	if data, err := tables.ReadFile("tables/" + name); err == nil {
		return string(data)
	}
	var all strings.Builder
	entries, _ := tables.ReadDir("tables/" + name)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".txt") {
			all.WriteString(Table(name + "/" + entry.Name()))
			all.WriteByte('\n')
		}
	}
	return all.String()
}

// Folders returns the names of those in a folder under tables/.
func Folders(name string) []string {
	var folders []string
	entries, _ := tables.ReadDir("tables/" + name)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, entry.Name())
		}
	}
	return folders
}

// file returns an example that is a single file.
func file(name, content string) model.Example {
	return model.Example{{Name: name, Content: strings.TrimPrefix(content, "\n")}}
}
