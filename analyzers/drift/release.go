package drift

import (
	"cmp"
	"fmt"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// release holds the server to the version, the archive and the last day that were approved.
func (c comparison) release() {
	if c.Today.IsZero() {
		return
	}
	approved, current := c.Approved, &lock.Server{}
	current.Package, current.Archive = lock.Release(c.Server, c.Secrets.Redact)
	subject, span := "server "+quote(c.Server.Name), c.Server.Span
	if pkg := c.Server.Package; pkg != nil {
		subject, span = quote(pkg.Name), cmp.Or(pkg.Span, span)
	}
	if approved.HasExpired(c.Today) {
		c.Report(model.Finding{
			Rule: "drift/approval-expired", Span: span, Key: approved.Expires,
			Message: fmt.Sprintf("the approval of %s ended on %s", subject, approved.Expires),
		})
	}
	finding := model.Finding{Rule: "drift/unapproved-version", Span: span, Key: stamp(current.Version(), current.Archive)}
	switch standing := approved.Standing(current); {
	case standing == lock.OtherArchive:
		finding.Rule = "drift/archive-changed"
		finding.Message = fmt.Sprintf("%s %s has the SHA-256 %s, and was approved with %s", subject, quote(current.Version()), current.Archive.SHA256, approved.Archive.SHA256)
	case standing != lock.OtherVersion:
		return
	case current.Version() == "" || approved.Version() == "":
		finding.Message = fmt.Sprintf("this archive of %s is not the approved one, and no version tells them apart", subject)
	default:
		finding.Message = fmt.Sprintf("%s is version %s, and %s was approved", subject, quote(current.Version()), quote(approved.Version()))
	}
	c.Report(finding)
}
