package node

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// serve is a script that answers probes of /ready with 200, and of any other path with 404.
const serve = "echo ok >/tmp/ready; exec httpd -f -p 8080 -h /tmp"

// app is a component's name and its image in one release.
type app struct{ name, image string }

// unprobed returns a pod that runs a shell script, and is ready whenever that runs.
func (a app) unprobed(script string) corev1.PodSpec {
	return corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(1)),
		AutomountServiceAccountToken:  new(false),
		Containers:                    []corev1.Container{{Name: "main", Image: a.image, Command: []string{"sh", "-c", script}}},
	}
}

// probed returns a pod that runs a shell script, and is ready while that serves /ready.
func (a app) probed(script string) corev1.PodSpec {
	pod := a.unprobed(script)
	pod.Containers[0].ReadinessProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/ready", Port: intstr.FromInt32(8080)}},
		PeriodSeconds: 2, TimeoutSeconds: 5,
	}
	return pod
}

// withVolume mounts a volume at /data.
func withVolume(pod corev1.PodSpec, source corev1.VolumeSource) corev1.PodSpec {
	pod.Volumes = []corev1.Volume{{Name: "data", VolumeSource: source}}
	pod.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}
	return pod
}

// withDirectory mounts a directory at /data, through which a test and a pod can signal each other.
func withDirectory(pod corev1.PodSpec, dir string) corev1.PodSpec {
	return withVolume(pod, corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: dir}})
}

func (a app) selector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": a.name}}
}

func (a app) template(pod corev1.PodSpec) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: a.selector().MatchLabels}, Spec: pod}
}

func (a app) deployment(replicas int32, pod corev1.PodSpec) *appsv1.Deployment {
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Name: a.name},
		Spec:       appsv1.DeploymentSpec{Replicas: &replicas, Selector: a.selector(), Template: a.template(pod)},
	}
}

// statefulSet returns a StatefulSet that updates the pods whose number is at least partition.
func (a app) statefulSet(replicas, partition int32, pod corev1.PodSpec) *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: metav1.ObjectMeta{Name: a.name},
		Spec: appsv1.StatefulSetSpec{
			Replicas: &replicas, Selector: a.selector(), Template: a.template(pod), ServiceName: a.name,
			UpdateStrategy: appsv1.StatefulSetUpdateStrategy{
				Type:          appsv1.RollingUpdateStatefulSetStrategyType,
				RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: &partition},
			},
		},
	}
}

func (a app) daemonSet(toleration corev1.Toleration) *appsv1.DaemonSet {
	pod := a.probed(serve)
	pod.Tolerations = []corev1.Toleration{toleration}
	return &appsv1.DaemonSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "DaemonSet"},
		ObjectMeta: metav1.ObjectMeta{Name: a.name},
		Spec:       appsv1.DaemonSetSpec{Selector: a.selector(), Template: a.template(pod)},
	}
}

// job returns a Job that gets one try, and asks to be deleted as soon as that ends.
func (a app) job(pod corev1.PodSpec) *batchv1.Job {
	pod.RestartPolicy = corev1.RestartPolicyNever
	return &batchv1.Job{
		TypeMeta:   metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"},
		ObjectMeta: metav1.ObjectMeta{Name: a.name},
		Spec:       batchv1.JobSpec{BackoffLimit: new(int32(0)), TTLSecondsAfterFinished: new(int32(0)), Template: a.template(pod)},
	}
}
