package decide

import (
	"path"
	"strings"
)

// dropBuiltCopies leaves out a finding in compiled output where the source has
// the same one. Each original accounts for one copy in each folder of a build,
// so a flaw that only the build has is still reported.
func dropBuiltCopies(findings []Finding) []Finding {
	type evidence struct{ rule, key, message, reach string }
	groups := map[evidence][]int{}
	for i := range findings {
		f := &findings[i]
		id := evidence{f.Rule, f.Key, f.Message, f.reach()}
		groups[id] = append(groups[id], i)
	}
	copies := map[int]bool{}
	for _, group := range groups {
		if len(group) > 1 {
			markCopies(findings, group, copies)
		}
	}
	kept := findings[:0]
	for i, finding := range findings {
		if !copies[i] {
			kept = append(kept, finding)
		}
	}
	return kept
}

// markCopies takes the findings of a group that lie in the fewest build folders
// as the originals. Counting, not testing, lets the target itself lie in one.
func markCopies(findings []Finding, group []int, copies map[int]bool) {
	fromTypeScript := false
	for _, i := range group {
		fromTypeScript = fromTypeScript || isTypeScript(findings[i].Path())
	}
	depths := make([]int, len(group))
	least, originals := -1, 0
	for n, i := range group {
		depths[n] = buildDepth(findings[i].Path(), fromTypeScript)
		if least < 0 || depths[n] < least {
			least, originals = depths[n], 0
		}
		if depths[n] == least {
			originals++
		}
	}
	dropped := map[string]int{}
	for n, i := range group {
		// A package may ship several builds: dist/cjs and dist/esm, or .cjs and .mjs.
		build := path.Dir(findings[i].Path()) + path.Ext(findings[i].Path())
		if depths[n] > least && dropped[build] < originals {
			dropped[build]++
			copies[i] = true
		}
	}
}

// buildDepth counts the signs that a file is compiled output. Beside
// TypeScript, JavaScript is one.
func buildDepth(file string, fromTypeScript bool) int {
	depth := 0
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if folder == "dist" || folder == "build" || folder == "out" {
			depth++
		}
	}
	if ext := path.Ext(file); fromTypeScript && (ext == ".js" || ext == ".mjs" || ext == ".cjs") {
		depth++
	}
	return depth
}

func isTypeScript(file string) bool {
	ext := path.Ext(file)
	return ext == ".ts" || ext == ".tsx" || ext == ".mts" || ext == ".cts"
}
