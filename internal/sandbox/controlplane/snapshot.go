package controlplane

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Snapshot is the stored form of every object at one moment.
type Snapshot struct{ values map[string][]byte }

// keyValue is the JSON form of etcd's key-value pairs and of its range, put and delete requests.
type keyValue struct {
	Key      []byte `json:"key"`
	RangeEnd []byte `json:"range_end,omitempty"`
	Value    []byte `json:"value,omitempty"`
}

// Snapshot reads every object from etcd.
func (c *ControlPlane) Snapshot(ctx context.Context) (Snapshot, error) {
	var reply struct{ KVs []keyValue }
	if err := c.callEtcd(ctx, "range", keyValue{Key: []byte("/registry/"), RangeEnd: []byte("/registry0")}, &reply); err != nil {
		return Snapshot{}, err
	}
	s := Snapshot{values: map[string][]byte{}}
	for _, kv := range reply.KVs {
		if key := string(kv.Key); !strings.HasPrefix(key, "/registry/leases/kube-system/") { // The API server's own.
			s.values[key] = kv.Value
		}
	}
	return s, nil
}

// Restore puts every object back as it was in the snapshot, UID included, and removes newer ones.
// That takes milliseconds where a new control plane takes seconds. Watchers see ordinary events,
// and the API server's caches follow a moment later. Nothing else may be writing meanwhile.
func (c *ControlPlane) Restore(ctx context.Context, want Snapshot) error {
	have, err := c.Snapshot(ctx)
	if err != nil {
		return err
	}
	for key := range have.values {
		if _, ok := want.values[key]; !ok {
			if err := c.callEtcd(ctx, "deleterange", keyValue{Key: []byte(key)}, &struct{}{}); err != nil {
				return err
			}
		}
	}
	for key, value := range want.values {
		if !bytes.Equal(have.values[key], value) {
			if err := c.callEtcd(ctx, "put", keyValue{Key: []byte(key), Value: value}, &struct{}{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// callEtcd calls one method of etcd's JSON gateway.
func (c *ControlPlane) callEtcd(ctx context.Context, method string, request keyValue, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.plane.Etcd.URL.JoinPath("v3/kv", method).String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(resp.Body)
		return fmt.Errorf("etcd %s %s: %s: %s", method, request.Key, resp.Status, text)
	}
	return json.NewDecoder(resp.Body).Decode(reply)
}
