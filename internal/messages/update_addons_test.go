package messages

import (
	"slices"
	"testing"
)

func TestIncompatibleAddOns(t *testing.T) {
	const blocking = "ClusterServiceVersions blocking minor version upgrades to 4.19.0 or higher:"
	for message, want := range map[string][][2]string{
		"ClusterServiceVersions blocking cluster upgrade: storage/array.v1.2.3 is incompatible with OpenShift minor versions greater than 4.8": {{"storage", "array.v1.2.3"}},
		blocking + "\n- maximum supported OCP version for storage/array.v1.2.3 is 4.18\n- maximum supported OCP version for db/pg.v2 is 4.17": {
			{"storage", "array.v1.2.3"}, {"db", "pg.v2"},
		},
		"storage/array.v1.2.3 is installing": nil,
	} {
		if got := IncompatibleAddOns(message); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}
