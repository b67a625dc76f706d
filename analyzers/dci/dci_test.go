package dci_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func TestFixtures(t *testing.T) { audittest.Run(t, "../../testdata/dci", "dci/") }
