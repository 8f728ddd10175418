package customize

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// A strategic merge tells ports apart by number alone, and so mixes up 53/TCP and 53/UDP. While the
// library works, each port therefore has its protocol in the upper bits of its number.
const protocolShift = 32

var protocols = []any{string(corev1.ProtocolTCP), string(corev1.ProtocolUDP), string(corev1.ProtocolSCTP)}

// eachPort visits the ports of containers and of a Service, in an object or a patch. key is the field with the number.
func eachPort(value any, typed runtime.Object, visit func(port map[string]any, key string, number int64)) {
	key := "containerPort"
	if _, isService := typed.(*corev1.Service); isService {
		key = "port"
	}
	walkMaps(value, func(fields map[string]any) {
		for _, port := range slices.Concat(workload.Maps(fields, "ports"), workload.Maps(fields, "$setElementOrder/ports")) {
			if number, ok := port[key].(int64); ok && number > 0 {
				visit(port, key, number)
			}
		}
	})
}

func walkMaps(value any, visit func(map[string]any)) {
	switch v := value.(type) {
	case map[string]any:
		visit(v)
		for _, child := range v {
			walkMaps(child, visit)
		}
	case []any:
		for _, item := range v {
			walkMaps(item, visit)
		}
	}
}

// packPorts returns a copy for the library.
func packPorts(fields map[string]any, typed runtime.Object) map[string]any {
	fields = runtime.DeepCopyJSON(fields)
	eachPort(fields, typed, func(port map[string]any, key string, number int64) {
		protocol, _ := port["protocol"].(string)
		port[key] = number | int64(max(slices.Index(protocols, any(protocol)), 0))<<protocolShift
	})
	return fields
}

func unpackPorts(fields map[string]any, typed runtime.Object) map[string]any {
	eachPort(fields, typed, func(port map[string]any, key string, number int64) {
		if protocol := number >> protocolShift; protocol > 0 && protocol < int64(len(protocols)) {
			port[key], port["protocol"] = number&(1<<protocolShift-1), protocols[protocol]
		}
	})
	return fields
}

// strategicMerge returns what a patch makes of an object of a built-in kind.
func strategicMerge(object, patch map[string]any, typed runtime.Object) (after map[string]any, err error) {
	defer func() {
		// The library's errors quote the patch and the object, and it panics at some directives of the wrong type.
		if recover() != nil || err != nil {
			err = errors.New("it is not a valid strategic merge patch: each list item needs its merge key, such as name, and $patch is delete or replace")
		}
	}()
	after, err = strategicpatch.StrategicMergeMapPatch(packPorts(object, typed), packPorts(patch, typed), typed)
	return unpackPorts(after, typed), err
}

// StrategicPatch returns the patch that turns one object of a built-in kind into another. It leaves out
// each directive about order or keys that makes no difference.
func StrategicPatch(given, wanted map[string]any, typed runtime.Object) (patch map[string]any, err error) {
	if patch, err = strategicpatch.CreateTwoWayMergeMapPatch(packPorts(given, typed), packPorts(wanted, typed), typed); err != nil {
		return nil, err
	}
	walkMaps(unpackPorts(patch, typed), func(fields map[string]any) {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if directive := fields[key]; strings.HasPrefix(key, "$setElementOrder/") || key == "$retainKeys" {
				delete(fields, key)
				if got, err := strategicMerge(given, patch, typed); err != nil || !reflect.DeepEqual(got, wanted) {
					fields[key] = directive
				}
			}
		}
	})
	return patch, nil
}

// directives counts the directives that an object holds as if they were fields.
func directives(object map[string]any) (count int) {
	walkMaps(object, func(fields map[string]any) {
		for key := range fields {
			if name, _, _ := strings.Cut(key, "/"); slices.Contains([]string{"$patch", "$retainKeys", "$setElementOrder", "$deleteFromPrimitiveList"}, name) {
				count++
			}
		}
	})
	return count
}
