package operand_test

import (
	"os"
	"slices"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestTableOfAnOperatorThatReportsForItself(t *testing.T) {
	dirs, err := manifests.WriteAll(t.TempDir())
	testenv.Must(t, err)
	old, err := payload.LoadMetadata(os.DirFS(dirs[0]))
	testenv.Must(t, err)
	wanted, err := payload.Load(os.DirFS(dirs[1]), payload.Options{Image: "example.com/release:1"})
	testenv.Must(t, err)
	image := func(r *payload.Release, name string) string {
		found, _ := r.Images.Named(name)
		return found.PullSpec
	}
	oldAgent, newAgent, postgres := image(old, "backup-agent"), image(wanted, "backup-agent"), image(wanted, "postgres")
	database := configv1.ClusterOperator{Status: configv1.ClusterOperatorStatus{Versions: []configv1.OperandVersion{
		{Name: "postgres", Version: "17.2.0"}, {Name: "backup-agent", Version: oldAgent}, {Name: "extra", Version: "7"}, {Name: "operator", Version: "1.0.0"},
	}}}
	database.Name = "database"

	rows := operand.Table([]configv1.ClusterOperator{database}, wanted.Manifests, wanted.Images, old.Images)
	want := []operand.Row{
		{Operator: "console", Operand: "operator", Wanted: "1.1.0", WantedVersion: "1.1.0", Behind: true},
		{Operator: "database", Operand: "operator", Reported: "1.0.0", Version: "1.0.0", Wanted: "1.1.0", WantedVersion: "1.1.0", Behind: true},
		{Operator: "database", Operand: "backup-agent", Reported: oldAgent, Version: "2.3.0", Image: oldAgent, Wanted: newAgent, WantedVersion: "2.4.0", WantedImage: newAgent, Behind: true},
		{Operator: "database", Operand: "extra", Reported: "7", Version: "7"},
		{Operator: "database", Operand: "postgres", Reported: "17.2.0", Version: "17.2.0", Image: postgres, Wanted: "17.2.0", WantedVersion: "17.2.0", WantedImage: postgres},
	}
	if got := rows[:len(want)]; !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
