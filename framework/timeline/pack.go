package timeline

import (
	"unique"

	"github.com/klauspost/compress/s2"
	corev1 "k8s.io/api/core/v1"
)

// packing is a version that is seldom read, as protobuf, which takes a quarter of the memory.
type packing struct {
	data string
	// If to is set, data is compressed, and this version is one part of it.
	from, to uint32
	// common, if set, has the fields that data lacks. All replicas of a pod share it.
	common unique.Handle[string]
}

// packable is every type of Kubernetes's own. None has a field that can fail to encode.
type packable interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func (c *Change[T]) pack() {
	if c.Object == nil {
		return
	}
	own := any(c.Object).(packable)
	c.Object = nil
	c.packed = packing{}
	if pod, isPod := own.(*corev1.Pod); isPod {
		var common *corev1.Pod
		own, common = splitPod(*pod)
		c.packed.common = unique.Make(encode(common))
	}
	c.packed.data = encode(own)
}

func encode(object packable) string {
	encoded, _ := object.Marshal()
	return string(encoded)
}

// splitPod moves only lists and maps, since decoding a second message into an object keeps those and overwrites the rest.
func splitPod(pod corev1.Pod) (own, common *corev1.Pod) {
	common = &corev1.Pod{}
	common.Labels, pod.Labels = pod.Labels, nil
	common.OwnerReferences, pod.OwnerReferences = pod.OwnerReferences, nil
	common.Spec.InitContainers, pod.Spec.InitContainers = pod.Spec.InitContainers, nil
	common.Spec.Containers, pod.Spec.Containers = pod.Spec.Containers, nil
	common.Spec.NodeSelector, pod.Spec.NodeSelector = pod.Spec.NodeSelector, nil
	common.Spec.Tolerations, pod.Spec.Tolerations = pod.Spec.Tolerations, nil
	return &pod, common
}

const compressedTogether = 8

// compress stores an object's latest packed versions together, since they differ little.
func compress[T any](changes []Change[T]) {
	changes = changes[max(0, len(changes)-compressedTogether):]
	var all []byte
	var parts []*packing
	for i := range changes {
		p := &changes[i].packed
		if p.data == "" {
			continue
		}
		encoded := p.encoded()
		p.from = uint32(len(all))
		all = append(all, encoded...)
		p.to = uint32(len(all))
		parts = append(parts, p)
	}
	compressed := string(s2.Encode(nil, all))
	for _, p := range parts {
		p.data = compressed
	}
}

func (p *packing) encoded() []byte {
	if p.to == 0 {
		return []byte(p.data)
	}
	all, _ := s2.Decode(nil, []byte(p.data)) // it cannot fail on what we made
	return all[p.from:p.to]
}

// object gives a packed version as a copy, so that a look back costs no lasting memory.
func (c *Change[T]) object() *T {
	if c.packed.data == "" {
		return c.Object
	}
	object := new(T)
	into := any(object).(packable)
	// Neither can fail on what we made.
	if c.packed.common != (unique.Handle[string]{}) {
		_ = into.Unmarshal([]byte(c.packed.common.Value()))
	}
	_ = into.Unmarshal(c.packed.encoded())
	return object
}
