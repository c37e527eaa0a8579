package timeline

import "github.com/klauspost/compress/s2"

// packing is a version that is seldom read, as protobuf, which takes a quarter of the memory.
type packing struct {
	data string
	// If to is set, data is compressed, and this version is one part of it.
	from, to uint32
}

// packable is every type of Kubernetes's own. None has a field that can fail to encode.
type packable interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func (c *Change[T]) pack() {
	if c.Object != nil {
		encoded, _ := any(c.Object).(packable).Marshal()
		c.Object = nil
		c.packed = packing{data: string(encoded)}
	}
}

// compress stores an object's packed versions together, since they differ little.
func compress[T any](changes []Change[T]) {
	var all []byte
	var parts []*packing
	for i := range changes {
		if p := &changes[i].packed; p.data != "" && p.to == 0 {
			p.from, p.to = uint32(len(all)), uint32(len(all)+len(p.data))
			all = append(all, p.data...)
			parts = append(parts, p)
		}
	}
	compressed := string(s2.Encode(nil, all))
	for _, p := range parts {
		p.data = compressed
	}
}

// object gives a packed version as a copy, so that a look back costs no lasting memory.
func (c *Change[T]) object() *T {
	if c.packed.data == "" {
		return c.Object
	}
	encoded := []byte(c.packed.data)
	object := new(T)
	// Neither can fail on what we made.
	if c.packed.to > 0 {
		all, _ := s2.Decode(nil, encoded)
		encoded = all[c.packed.from:c.packed.to]
	}
	_ = any(object).(packable).Unmarshal(encoded)
	return object
}
