package launch_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func TestFixtures(t *testing.T) {
	audittest.Run(t, "../../testdata/launch", "launch/", "auth/literal-credential", "auth/unmarked-secret")
}
