package drift

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

const dependencyChanged = "drift/dependency"

// dependencies reports those that are new or have changed. One that is gone takes nothing on trust.
func (c comparison) dependencies() {
	shipped := lock.Shipped(c.Server, c.Secrets)
	var changes []string
	var span model.Span
	for _, name := range slices.Sorted(maps.Keys(shipped)) {
		old, known := c.Approved.Shipped[name]
		if len(missing(strings.Split(shipped[name], lock.Separator), strings.Split(old, lock.Separator))) == 0 {
			continue
		}
		i := slices.IndexFunc(c.Server.Dependencies, func(d *model.Dependency) bool { return c.Secrets.Redact(d.Name) == name })
		at := c.Server.Dependencies[i].Span
		if known && versionsOf(old) == versionsOf(shipped[name]) {
			c.Report(model.Finding{
				Rule: dependencyChanged, AtLeast: model.Medium, Span: at, Key: name + stamp(shipped[name]),
				Message: fmt.Sprintf("the code of the shipped dependency %s differs, though its version is still %s", quote(name), quote(versionsOf(old))),
			})
			continue
		}
		changes, span = append(changes, describeDependency(name, versionsOf(old), versionsOf(shipped[name]), known)), cmp.Or(span, at)
	}
	if changes != nil {
		c.Report(model.Finding{Rule: dependencyChanged, Span: span, Key: "shipped" + stamp(shipped), Message: "among the shipped dependencies, " + strings.Join(changes, "; ")})
	}
	required := lock.Requirements(c.Server, c.Secrets)
	for _, needed := range c.Server.Requires {
		name := c.Secrets.Redact(needed.Name)
		if old, known := c.Approved.Dependencies[name]; !known || old != required[name] {
			c.Report(model.Finding{Rule: dependencyChanged, Span: needed.Span, Key: name + stamp(required[name]), Message: describeDependency(name, old, required[name], known)})
		}
	}
}

func describeDependency(name, old, current string, known bool) string {
	if !known {
		return quote(name+" "+current) + " is new"
	}
	return fmt.Sprintf("%s is %s and was %s", quote(name), quote(cmp.Or(current, "any version")), quote(cmp.Or(old, "any version")))
}

// versionsOf drops the digests from a value of lock.Shipped.
func versionsOf(copies string) string {
	var versions []string
	for one := range strings.SplitSeq(copies, lock.Separator) {
		versions = append(versions, one[:max(strings.LastIndexByte(one, ' '), 0)])
	}
	return strings.Join(slices.Compact(versions), ", ")
}

// scripts reports the files that other programs are given to run, whose effects the audit does not follow.
func (c comparison) scripts() {
	for _, script := range c.Server.Scripts {
		name, digest := c.Secrets.Redact(script.Name), lock.ScriptDigest(script, c.Secrets)
		if old, known := c.Approved.Scripts[name]; old != digest {
			change := "has changed"
			if !known {
				change = "is new"
			}
			c.Report(model.Finding{
				Rule: "drift/script-changed", Span: model.Span{File: script.File}, Key: stamp(digest),
				Message: fmt.Sprintf("the script %s, which the server runs, %s", quote(name), change),
			})
		}
	}
}
