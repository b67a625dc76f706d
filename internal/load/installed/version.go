package installed

import (
	"deps.dev/util/semver"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func systemOf(ecosystem string) semver.System {
	if ecosystem == model.RegistryPyPI {
		return semver.PyPI
	}
	return semver.NPM // It reads Go's versions too, with or without their "v".
}

// Compare orders two versions as their ecosystem does. It is false where one of them is no version there.
func Compare(ecosystem, a, b string) (int, bool) {
	x, errA := systemOf(ecosystem).Parse(a)
	y, errB := systemOf(ecosystem).Parse(b)
	if errA != nil || errB != nil {
		return 0, a == b
	}
	return x.Compare(y), true
}

// Satisfies reports whether a release is one that a launch may get when it asks for a version, a range or a tag.
func Satisfies(release model.Release, asked string, isExact bool) bool {
	if isExact {
		order, ordered := Compare(release.Ecosystem, release.Version, asked)
		return ordered && order == 0
	}
	constraint, err := systemOf(release.Ecosystem).ParseConstraint(asked)
	return asked == "" || err != nil || constraint.Match(release.Version) // A tag may stand for any.
}
