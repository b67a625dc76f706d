// Package versions says what an SDK does in the release that a server would
// install. Its knowledge is rules/tables/sdk-versions.txt.
package versions

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

var rows = sync.OnceValue(func() []table.Row { return table.Rows("sdk-versions.txt") })

// Has reports whether the SDK of a resolved call has a trait. Dependencies maps a package to its range of versions.
func Has(trait, call string, dependencies map[string]string) bool {
	return has(trait, call, dependencies, newest)
}

// Requires is Has for the oldest release that the range admits as well. It is for a default so recent that few installations have it.
func Requires(trait, call string, dependencies map[string]string) bool {
	return Has(trait, call, dependencies) && has(trait, call, dependencies, oldest)
}

func has(trait, call string, dependencies map[string]string, pick func(requirement string) []int) bool {
	module, _, _ := strings.Cut(call, ".")
	return slices.ContainsFunc(rows(), func(row table.Row) bool {
		name, class, _ := strings.Cut(row.Words[0], ".")
		if row.Section != trait || name != module || !strings.Contains(call, class) {
			return false
		}
		release := pick(dependencies[name])
		return slices.ContainsFunc(row.Words[1:], func(releases string) bool {
			first, end, ends := strings.Cut(releases, "-")
			return slices.Compare(release, padded(parse(first), 0)) >= 0 && (!ends || slices.Compare(release, padded(parse(end), 0)) < 0)
		})
	})
}

// last stands for a number with no upper bound.
const last = 1 << 30

var clause = regexp.MustCompile(`(===?|~=|<=?|>=?|!=|[~^])?\s*(\d+(?:\.\d+)*)(\.\*)?[\w.+]*`)

// newest returns the highest release that a range admits, in the notation of pip or of Poetry.
func newest(requirement string) []int {
	requirement, _, _ = strings.Cut(requirement, ";")
	highest := padded(nil, last)
	for _, match := range clause.FindAllStringSubmatch(requirement, -1) {
		numbers := parse(match[2])
		var bound []int
		switch operator := match[1]; {
		case strings.HasPrefix(operator, ">") || operator == "!=":
			continue
		case operator == "<":
			bound = before(numbers)
		case operator == "~=":
			bound = padded(numbers[:len(numbers)-1], last)
		case operator == "~" || operator == "^" && numbers[0] == 0:
			bound = padded(numbers[:min(len(numbers), 2)], last)
		case operator == "^":
			bound = padded(numbers[:1], last)
		case match[3] != "":
			bound = padded(numbers, last)
		default:
			bound = padded(numbers, 0)
		}
		if slices.Compare(bound, highest) < 0 {
			highest = bound
		}
	}
	return highest
}

// oldest returns the lowest release that a range admits.
func oldest(requirement string) []int {
	requirement, _, _ = strings.Cut(requirement, ";")
	lowest := padded(nil, 0)
	for _, match := range clause.FindAllStringSubmatch(requirement, -1) {
		if bound := padded(parse(match[2]), 0); !strings.HasPrefix(match[1], "<") && match[1] != "!=" && slices.Compare(bound, lowest) > 0 {
			lowest = bound
		}
	}
	return lowest
}

// before returns the highest release below one.
func before(numbers []int) []int {
	for i, n := range slices.Backward(numbers) {
		if n > 0 {
			return padded(append(slices.Clone(numbers[:i]), n-1), last)
		}
	}
	return padded(nil, 0)
}

func parse(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part) // One that overflows is the largest int.
		numbers = append(numbers, n)
	}
	return numbers
}

// padded returns a release of three numbers.
func padded(numbers []int, filler int) []int {
	release := []int{filler, filler, filler}
	copy(release, numbers)
	return release
}
