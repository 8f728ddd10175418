package node

import (
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestMain(m *testing.M) { testenv.RunTwoPerCore(m) }
