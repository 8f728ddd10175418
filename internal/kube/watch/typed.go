package watch

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
)

// Typed summarizes an object as its Go type, without managed fields. An object that does not fit
// the type is logged and gives what could be read of it.
func Typed[T any](object *unstructured.Unstructured) *T {
	typed := new(T)
	object.SetManagedFields(nil)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		klog.Background().Error(err, "An object does not fit its type", "kind", object.GetKind(), "object", klog.KObj(object))
	}
	return typed
}

// Part summarizes an object as one part of its Go type, so that only changes to that part notify.
func Part[T, P any](pick func(*T) P) func(*unstructured.Unstructured) P {
	return func(object *unstructured.Unstructured) P { return pick(Typed[T](object)) }
}
