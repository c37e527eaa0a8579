package timeline

import (
	"fmt"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

func TestTenuresKeepEachHoldersFirstAndLastRenewal(t *testing.T) {
	epoch, line := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC), &Timeline{}
	for second, holder := range strings.Split("aaaabaaccc", "") {
		at := epoch.Add(time.Duration(second) * time.Second)
		line.Add(recording.Entry{Time: at, Type: recording.TypeModified, Object: &coordinationv1.Lease{
			ObjectMeta: metav1.ObjectMeta{Name: "lock"}, Spec: coordinationv1.LeaseSpec{HolderIdentity: &holder, RenewTime: &metav1.MicroTime{Time: at}},
		}})
	}
	var got []string
	for _, change := range line.Tenures("", "lock").Changes {
		got = append(got, fmt.Sprint(*change.Object.Spec.HolderIdentity, change.Time.Second()))
	}
	if want := "a0 a3 b4 a5 a6 c7 c9"; strings.Join(got, " ") != want || len(line.Leases.Series("", "lock").Changes) != 10 {
		t.Errorf("got %v, want %s and the whole history beside it", got, want)
	}
}
