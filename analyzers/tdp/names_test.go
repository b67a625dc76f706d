package tdp_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func TestNames(t *testing.T) {
	audittest.Run(t, "../../testdata/definitions/names", "tdp/look-alike-name", "tdp/mixed-script-name")
}
