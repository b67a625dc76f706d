package auth_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func TestCredentialParameters(t *testing.T) {
	audittest.Run(t, "../../testdata/definitions/auth", "auth/")
}
