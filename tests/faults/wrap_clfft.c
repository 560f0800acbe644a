/* The calls of clFFT that take memory or reach the device. */
#include "wrap_opencl.h"

#include <clFFT.h>

WRAP(clfftStatus, clfftCreateDefaultPlan)
(clfftPlanHandle *plan, cl_context context, const clfftDim axes, const size_t *lengths)
{
    const cl_int result = ATTEMPT(clfftCreateDefaultPlan, plan, context, axes, lengths);
    interposer.device_objects += result == CL_SUCCESS;
    return (clfftStatus)result;
}

WRAP(clfftStatus, clfftDestroyPlan)(clfftPlanHandle *plan)
{
    return (clfftStatus)released("clfftDestroyPlan", REAL(clfftDestroyPlan)(plan));
}

WRAP(clfftStatus, clfftBakePlan)
(clfftPlanHandle plan, cl_uint count, cl_command_queue *queues,
 void(CL_CALLBACK *notify)(clfftPlanHandle, void *), void *user)
{
    return (clfftStatus)ATTEMPT(clfftBakePlan, plan, count, queues, notify, user);
}

WRAP(clfftStatus, clfftEnqueueTransform)
(clfftPlanHandle plan, clfftDirection direction, cl_uint count, cl_command_queue *queues,
 cl_uint waits, const cl_event *after, cl_event *events, cl_mem *inputs, cl_mem *outputs,
 cl_mem spare)
{
    return (clfftStatus)ATTEMPT(clfftEnqueueTransform, plan, direction, count, queues, waits, after,
                                events, inputs, outputs, spare);
}
