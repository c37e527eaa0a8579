package timeline

import (
	"reflect"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// Of returns the history of a kind for which the timeline has no field of its own:
//
//	timeline.Of[corev1.Namespace](t).Series("", "default").At(t.End)
func Of[T any](t *Timeline) *Store[T] {
	other := t.others[reflect.TypeFor[*T]()]
	if other == nil {
		return &Store[T]{}
	}
	if other.store == nil {
		other.store = &Store[T]{}
	}
	store := other.store.(*Store[T])
	for _, change := range other.unread {
		put(store, change.object, any(change.object).(*T), change.time, change.deleted)
	}
	other.unread = nil
	return store
}

// otherKind holds changes until Of is called, since only that knows their type at compile time.
type otherKind struct {
	unread []untypedChange
	// store is a *Store[T], or nil.
	store any
}

type untypedChange struct {
	time    time.Time
	object  kinds.Object
	deleted bool
}

func (t *Timeline) addOther(object kinds.Object, deleted bool) {
	goType := reflect.TypeOf(object)
	if t.others[goType] == nil {
		t.others[goType] = &otherKind{}
	}
	other := t.others[goType]
	other.unread = append(other.unread, untypedChange{t.End, object, deleted})
}
