package auth_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

// The helpdesks are one way to write a hardened server. These are two more.
func TestRemovalsInOtherStyles(t *testing.T) {
	const gateway, lowLevel = "hardened-gateway/server.py", "hardened-lowlevel/server.js"
	off := func(name string) [2]string { return [2]string{name + ": bool = True", name + ": bool = False"} }
	for _, c := range []struct {
		file string
		edit [2]string
		want string
	}{
		{gateway, [2]string{}, ""},
		{gateway, off("verify_signature"), "auth/unverified-token"},
		{gateway, off("check_claims"), "auth/unchecked-claim"},
		{gateway, [2]string{"scopes and NEEDS[tool]", `scopes and tool != "cancel_order" and NEEDS[tool]`}, "auth/missing-authorization"},
		{gateway, off("isolation"), "auth/missing-owner-filter"},
		{gateway, off("egress"), "auth/unchecked-egress"},
		{gateway, off("caps"), "auth/uncapped-query"},
		{gateway, off("scrub"), "auth/error-disclosure"},
		{gateway, off("throttle"), "auth/no-rate-limit"},
		{gateway, off("trail"), "auth/no-audit-log"},

		{lowLevel, [2]string{}, ""},
		{lowLevel, [2]string{"jwt.verify(", "jwt.decode("}, "auth/unverified-token"},
		{lowLevel, [2]string{`, issuer: "id"`, ""}, "auth/unchecked-claim"},
		{lowLevel, [2]string{`if (!has(user, "orders.write")) return text("no", true);`, ""}, "auth/missing-authorization"},
		{lowLevel, [2]string{` AND shop = ?").run(args.id, user.shop)`, `").run(args.id)`}, "auth/missing-owner-filter"},
		{lowLevel, [2]string{`if (!ok) return text("not to outsiders", true);`, ""}, "auth/unchecked-egress"},
		{lowLevel, [2]string{"Math.min(Number(args.count) || 10, 50)", "Number(args.count) || 10"}, "auth/uncapped-query"},
		{lowLevel, [2]string{`text("internal", true)`, "text(error.message, true)"}, "auth/error-disclosure"},
		{lowLevel, [2]string{`if (!allow(user.sub)) return text("wait a moment", true);`, ""}, "auth/no-rate-limit"},
		{lowLevel, [2]string{`db.prepare("INSERT INTO calls VALUES (?, ?)").run(user.sub, params.name);`, ""}, "auth/no-audit-log"},
		{lowLevel, [2]string{"if (req.headers.host !== process.env.PUBLIC_HOST) return res.writeHead(403).end();", ""}, "auth/no-origin-check"},
	} {
		t.Run(filepath.Dir(c.file)+"/"+strings.TrimPrefix(c.want, "auth/"), func(t *testing.T) {
			source, err := os.ReadFile("../../testdata/auth/" + c.file)
			if err != nil || !strings.Contains(string(source), c.edit[0]) {
				t.Fatalf("the edit does not apply: %v", err)
			}
			edited := strings.Replace(string(source), c.edit[0], c.edit[1], 1)
			var got []string
			for _, finding := range audit(t, audittest.Write(t, map[string]string{filepath.Base(c.file): edited})).Findings {
				if strings.HasPrefix(finding.Rule, "auth/") || c.want == "" && finding.Severity != mcpaudit.Info {
					got = append(got, finding.Rule)
				}
			}
			if !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("got %v, want only %q", got, c.want)
			}
		})
	}
}
