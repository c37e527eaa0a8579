package config

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/internal/pasted"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var yamlErrorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// With lays a YAML or JSON file over the configuration. Errors name the file and the line.
func (c Config) With(name string, text []byte) (Config, error) {
	inherited := c
	c.DefaultExceptions = true
	c.Exceptions = nil
	c.Alerts.Allowed = nil
	c.AllowedEvents = nil
	c.AllowedRestarts = nil
	// The file must not change what the caller holds.
	c.Faults = slices.Clip(c.Faults)
	c.Checks = slices.Clone(c.Checks)
	c.Quarantine = slices.Clip(c.Quarantine)
	c.Workloads = slices.Clip(c.Workloads)
	c.BudgetOwners = slices.Clip(c.BudgetOwners)
	c.Budgets.Operators = maps.Clone(c.Budgets.Operators)
	c.Budgets.Backends = maps.Clone(c.Budgets.Backends)
	c.Probe.URLs = maps.Clone(c.Probe.URLs)

	text, err := tidy(text)
	if err != nil {
		return c, fmt.Errorf("%s: %w", name, err)
	}
	documents := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			where := name
			if match := yamlErrorPrefix.FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
				where += ":" + match[1]
			}
			problem := yamlErrorPrefix.ReplaceAllString(err.Error(), "")
			if bytes.Contains(text, []byte("\n\t")) {
				problem += "; indent with spaces, since YAML allows no tabs there"
			}
			return c, fmt.Errorf("%s: %s", where, problem)
		}
		// The library refuses an anchor that holds itself, and aliases that expand without bound.
		if err := document.Decode(new(any)); err != nil && !errors.As(err, new(*yaml.TypeError)) {
			return c, fmt.Errorf("%s: %s", name, yamlErrorPrefix.ReplaceAllString(err.Error(), ""))
		}
		if err := decode(document.Content[0], reflect.ValueOf(&c).Elem(), "the file"); err != nil {
			return c, fmt.Errorf("%s:%w", name, err)
		}
	}
	if c.DefaultExceptions {
		c.Exceptions = slices.Concat(inherited.Exceptions, c.Exceptions)
	}
	c.Alerts.Allowed = c.allowList(inherited.Alerts.Allowed, c.Alerts.Allowed)
	c.AllowedEvents = c.allowList(inherited.AllowedEvents, c.AllowedEvents)
	c.AllowedRestarts = c.allowList(inherited.AllowedRestarts, c.AllowedRestarts)
	return c, placeChecks(c.Checks, name)
}

// allowList adds a file's list to the one before, unless the file has one and wants no defaults.
func (c Config) allowList(inherited, own []string) []string {
	if !c.DefaultExceptions && own != nil {
		return own
	}
	return slices.Concat(inherited, own)
}

const largestFile = 4 << 20

// tidy unpacks and decodes a file, and blanks what was pasted around it, so that its lines keep their numbers.
func tidy(text []byte) ([]byte, error) {
	if bytes.HasPrefix(text, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		text, err = io.ReadAll(io.LimitReader(unpacked, largestFile+1))
		if err != nil {
			return nil, err
		}
	}
	if len(text) > largestFile {
		return nil, fmt.Errorf("it has more than %d MiB, which is over the limit for a config file", largestFile>>20)
	}
	text, err := io.ReadAll(pasted.Text(bytes.NewReader(text)))
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, pasted.ErrZeroBytes
	}
	lines := bytes.Split(pasted.Clean(text), []byte("\n"))
	for i, line := range lines {
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		if !pasted.Chatter(line) {
			break
		}
		lines[i] = nil
	}
	for i := len(lines) - 1; i >= 0 && (len(lines[i]) == 0 || pasted.Chatter(lines[i])); i-- {
		lines[i] = nil
	}
	return bytes.Join(lines, []byte("\n")), err
}

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%d: %s", node.Line, fmt.Sprintf(format, args...))
}

// decode sets only what the node names, and walks the tree itself because the
// library's errors name Go types and it replaces map entries whole.
func decode(node *yaml.Node, into reflect.Value, key string) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	_, isDuration := into.Interface().(Duration)
	_, isFault := into.Interface().(fault.Spec)
	switch kind := into.Kind(); {
	case isFault && node.Kind != yaml.ScalarNode:
		return errorAt(node, `a fault is written as for --fault, like "cut-api@accepted,for=30s"`)
	case isFault:
		spec, err := fault.Parse(node.Value)
		if err != nil {
			return errorAt(node, "%v", err)
		}
		into.Set(reflect.ValueOf(spec))
	case isDuration:
		d, err := time.ParseDuration(node.Value)
		// No time at all is a tolerance, but no limit or interval.
		zeroMeansNone := d == 0 && key == "unhealthy"
		if err != nil || (d <= 0 && !zeroMeansNone) {
			return errorAt(node, "%s: %q is not a duration above zero; write it like 90s, 10m or 1h30m", key, node.Value)
		}
		into.Set(reflect.ValueOf(Duration{d}))
	case node.Tag == "!!null" && kind != reflect.Int && kind != reflect.Bool:
	case kind == reflect.Struct || kind == reflect.Map:
		return decodeMapping(node, into, key)
	case kind == reflect.Slice:
		return decodeList(node, into, key)
	case kind == reflect.Int:
		var n int
		if node.Decode(&n) != nil || n < 1 || node.Tag != "!!int" {
			return errorAt(node, "%s: %q is not a whole number above zero", key, node.Value)
		}
		into.SetInt(int64(n))
	case kind == reflect.Bool:
		if node.Tag == "!!null" || node.Decode(into.Addr().Interface()) != nil {
			return errorAt(node, "%s: %q is not true or false", key, node.Value)
		}
	case node.Kind != yaml.ScalarNode:
		return errorAt(node, "%s must be one value", key)
	default:
		into.SetString(node.Value)
		return validate(node, into, key)
	}
	return nil
}

// validate asks a value that has rules of its own.
func validate(node *yaml.Node, value reflect.Value, key string) error {
	if checked, ok := value.Interface().(interface{ Validate() error }); ok {
		if err := checked.Validate(); err != nil {
			return errorAt(node, "%s: %v", key, err)
		}
	}
	return nil
}

func decodeList(node *yaml.Node, into reflect.Value, key string) error {
	if node.Kind != yaml.SequenceNode {
		return errorAt(node, `%s must be a list, with "- " before each item`, key)
	}
	for _, item := range node.Content {
		value := reflect.New(into.Type().Elem()).Elem()
		if err := decode(item, value, "an item of "+key); err != nil {
			return err
		}
		if entry, ok := value.Interface().(interface{ validate() error }); ok {
			if err := entry.validate(); err != nil {
				return errorAt(item, "%v", err)
			}
		}
		if check, isCheck := value.Addr().Interface().(*Check); isCheck {
			check.Line = item.Line
		}
		into.Set(reflect.Append(into, value))
	}
	return nil
}

func decodeMapping(node *yaml.Node, into reflect.Value, key string) error {
	if node.Kind != yaml.MappingNode {
		if into.Kind() == reflect.Map {
			return errorAt(node, "%s must hold names, each with its values", key)
		}
		return errorAt(node, "%s must hold keys: %s", key, strings.Join(keysOf(into.Type()), ", "))
	}
	if err := decodeMerged(node, into, key); err != nil {
		return err
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		value := pair[1]
		if pair[0].Tag == mergeTag {
			continue
		}
		if line, twice := seen[name]; twice {
			return errorAt(pair[0], "key %q is already set on line %d", name, line)
		}
		seen[name] = pair[0].Line
		if into.Kind() == reflect.Map {
			if err := decodeEntry(value, into, name); err != nil {
				return err
			}
			continue
		}
		keys := keysOf(into.Type())
		i := slices.Index(keys, name)
		if i < 0 {
			return errorAt(pair[0], "unknown key %q; %s", name, suggest(name, keys))
		}
		if err := decode(value, into.Field(i), name); err != nil {
			return err
		}
	}
	return nil
}

const mergeTag = "!!merge"

// decodeMerged sets what a mapping's "<<" keys bring, so that its own keys can then replace that.
func decodeMerged(node *yaml.Node, into reflect.Value, key string) error {
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != mergeTag {
			continue
		}
		merged := []*yaml.Node{pair[1]}
		if pair[1].Kind == yaml.SequenceNode {
			merged = pair[1].Content
		}
		// Of several, the first wins.
		for _, other := range slices.Backward(merged) {
			if err := decode(other, into, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func decodeEntry(node *yaml.Node, into reflect.Value, name string) error {
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	key := reflect.ValueOf(name).Convert(into.Type().Key())
	if err := validate(node, key, name); err != nil {
		return err
	}
	entry := reflect.New(into.Type().Elem()).Elem()
	if have := into.MapIndex(key); have.IsValid() {
		entry.Set(have)
	}
	err := decode(node, entry, name)
	into.SetMapIndex(key, entry)
	if err == nil {
		err = validate(node, entry, name) // it may have been left empty
	}
	return err
}

// keysOf is indexed as the fields. Those that no file may set come last in their struct.
func keysOf(t reflect.Type) (keys []string) {
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "-" {
			keys = append(keys, key)
		}
	}
	return keys
}

// suggest offers the key that was most likely meant, or else all of them.
func suggest(unknown string, keys []string) string {
	if _, near := words.Nearest(unknown, keys); near {
		return words.DidYouMean(unknown, keys)
	}
	return "the keys here are " + strings.Join(keys, ", ")
}

func (e Exception) validate() error {
	switch {
	case e.Operator == "":
		return errors.New("an exception needs an operator")
	case e.Condition != "Available" && e.Condition != "Degraded":
		return fmt.Errorf("an exception's condition is Available or Degraded, not %q", e.Condition)
	case e.MaxDuration.Duration == 0:
		return errors.New("an exception needs a maxDuration")
	}
	if _, err := regexp.Compile(e.Reason); err != nil {
		return fmt.Errorf("reason: %w", err)
	}
	return checkDate(e.Expires)
}
