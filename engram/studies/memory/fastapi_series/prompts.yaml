# Thirty model-written prompts on FastAPI 0.118.3. docs/memory.md describes the format.
# Each `quote` must be in its `file` as the repository stands when the prompt starts.
format: 1
prompts:
- id: 01-lifecycle
  session: 1
  kind: investigation
  text: >-
    Trace one HTTP request from the moment the server calls a FastAPI application until the response has
    been sent. Name the layers in order, with their files, and say what each one owns. Change nothing.
  key:
  - {fact: "The order is ServerErrorMiddleware, the user's middleware, ExceptionMiddleware, AsyncExitStackMiddleware, the router.", file: fastapi/applications.py, quote: "Middleware(AsyncExitStackMiddleware)"}
  - {fact: "A route's ASGI app is FastAPI's own request_response around the handler from get_request_handler.", file: fastapi/routing.py, quote: "self.app = request_response(self.get_route_handler())"}
  - {fact: "request_response opens a second exit stack for dependencies, kept in the scope as fastapi_inner_astack, and sends the response inside it.", file: fastapi/routing.py, quote: 'scope["fastapi_inner_astack"] = stack'}
  - {fact: "The handler reads the body, solves dependencies, runs the endpoint, then serializes its result.", file: fastapi/routing.py, quote: "raw_response = await run_endpoint_function("}
  - {fact: "The middleware's exit stack only closes form files.", file: fastapi/routing.py, quote: "file_stack.push_async_callback(body.close)"}

- id: 02-parameters
  session: 1
  kind: investigation
  text: >-
    How does FastAPI decide whether an argument of an endpoint comes from the path, the query, a header, the
    body or a dependency? Give the rules in order of precedence. Cover a bare `list[int]`, an `UploadFile`,
    a `Request`, and two markers in one `Annotated`. Change nothing.
  key:
  - {fact: "get_dependant calls analyze_param for each argument when the route is declared.", file: fastapi/dependencies/utils.py, quote: "param_details = analyze_param("}
  - {fact: "An explicit marker wins over inference. Of several in one Annotated, the last counts. A marker both there and as the default is an AssertionError.", file: fastapi/dependencies/utils.py, quote: "fastapi_specific_annotations[-1]"}
  - {fact: "Request, WebSocket, HTTPConnection, Response, BackgroundTasks and SecurityScopes are injected by type and make no field.", file: fastapi/dependencies/utils.py, quote: "def add_non_field_param_to_dependency("}
  - {fact: "With no marker: a name in the path is Path, an UploadFile is File, anything not scalar is Body (so a bare list[int] is a body), and the rest is Query. A header is never inferred.", file: fastapi/dependencies/utils.py, quote: "elif not field_annotation_is_scalar(annotation=type_annotation):"}

- id: 03-dependency-cache
  session: 1
  kind: investigation
  builds_on: [02-parameters]
  text: >-
    When does a dependency that appears twice in one request run once, and when twice? Explain the cache's key
    and lifetime, exactly what `use_cache=False` does, and how `app.dependency_overrides` fits in. Change
    nothing.
  key:
  - {fact: "The key is the callable with its sorted, de-duplicated security scopes, so other scopes mean another run.", file: fastapi/dependencies/models.py, quote: "tuple(sorted(set(self.security_scopes or [])))"}
  - {fact: "The cache is a dict made by the outermost solve_dependencies call: one per request or WebSocket connection.", file: fastapi/dependencies/utils.py, quote: "dependency_cache = {}"}
  - {fact: "use_cache=False skips the read only. Its result is still stored if the key is absent, and its sub-dependencies still use the cache.", file: fastapi/dependencies/utils.py, quote: "if sub_dependant.cache_key not in dependency_cache:"}
  - {fact: "Overrides are looked up on the provider (the app) at each request. While there is any, get_dependant runs again for every sub-dependency. The cache key stays the original callable's.", file: fastapi/dependencies/utils.py, quote: ").get(original_call, original_call)"}

- id: 04-yield
  session: 1
  kind: investigation
  builds_on: [01-lifecycle, 03-dependency-cache]
  text: >-
    In this version, when does the code after `yield` in a dependency run, relative to a streamed response and
    to background tasks? What holds the open dependencies, in what order do they close, and what happens when
    the endpoint raises or a dependency swallows the error? Cover sync and async ones. Change nothing.
  key:
  - {fact: "They are entered on the exit stack at scope['fastapi_inner_astack'], for HTTP and WebSocket routes alike, and close in reverse order.", file: fastapi/routing.py, quote: 'websocket.scope.get("fastapi_inner_astack")'}
  - {fact: "The response is awaited inside that stack, so they close after streaming and after background tasks.", file: fastapi/routing.py, quote: "await response(scope, receive, send)"}
  - {fact: "The endpoint's exception is thrown in at the yield before exception handlers see it. Swallowing it raises FastAPIError on an HTTP route.", file: fastapi/routing.py, quote: "if not response_awaited:"}
  - {fact: "Sync generators go through contextmanager_in_threadpool, which passes the exception to __exit__ and runs it under a limiter of its own, to avoid deadlock.", file: fastapi/concurrency.py, quote: "exit_limiter = CapacityLimiter(1)"}

- id: 05-bodies
  session: 1
  kind: investigation
  builds_on: [01-lifecycle, 02-parameters]
  text: >-
    Explain how a request body becomes arguments. What decides between form, JSON and raw bytes? When must the
    JSON be nested under the argument's name, and what if an endpoint and its dependency both declare a body?
    What does a client get for malformed JSON? Change nothing.
  key:
  - {fact: "Form parsing follows from the declared body field, not from the request's Content-Type.", file: fastapi/routing.py, quote: "is_body_form = body_field and isinstance(body_field.field_info, params.Form)"}
  - {fact: "JSON is parsed for application/json, application/*+json or no Content-Type. Otherwise the body stays bytes.", file: fastapi/routing.py, quote: 'subtype.endswith("+json")'}
  - {fact: "_should_embed_body_fields nests for more than one distinct name across the flattened dependencies, for embed=True, and for a form field that is not a model. One name declared twice is not nested.", file: fastapi/dependencies/utils.py, quote: "len(body_param_names_set) > 1"}
  - {fact: "Malformed JSON is a 422 of type json_invalid, before any dependency runs. Other parsing errors are a 400.", file: fastapi/routing.py, quote: '"type": "json_invalid"'}

- id: 06-responses
  session: 1
  kind: investigation
  builds_on: [01-lifecycle]
  text: >-
    What happens to the value that an endpoint returns? Compare a response model, no response model, and a
    `Response` returned directly. In each case, what becomes of the status, headers and background tasks that
    dependencies set through injected objects? Change nothing.
  key:
  - {fact: "With a response model (given, or from the return annotation), serialize_response validates and then serializes with the field. A mismatch raises ResponseValidationError.", file: fastapi/routing.py, quote: "return field.serialize("}
  - {fact: "With none, the value goes through jsonable_encoder, and the response_model_* options are ignored.", file: fastapi/routing.py, quote: "return jsonable_encoder(response_content)"}
  - {fact: "One temporary Response is shared by the endpoint and all dependencies. Its status beats the decorator's, and its raw headers are appended.", file: fastapi/routing.py, quote: "response.headers.raw.extend(solved_result.response.headers.raw)"}
  - {fact: "A Response returned directly gets neither those headers nor that status. It gets the background tasks only if it has none.", file: fastapi/routing.py, quote: "if raw_response.background is None:"}

- id: 07-encoder
  session: 1
  kind: investigation
  builds_on: [06-responses]
  text: >-
    Describe the order in which `jsonable_encoder` tries its rules. If an application adds an entry to
    `ENCODERS_BY_TYPE` after import, for which values does it take effect, and for which not? Change nothing.
  key:
  - {fact: "The order is custom_encoder, Pydantic models, dataclasses, Enum, PurePath, primitives, dicts, sequences, the type table, then dict(obj) or vars(obj).", file: fastapi/encoders.py, quote: "data = vars(obj)"}
  - {fact: "A late entry works for the exact type, unless an earlier rule (dataclass, Enum, a subclass of str) takes the value first.", file: fastapi/encoders.py, quote: "if type(obj) in ENCODERS_BY_TYPE:"}
  - {fact: "It does not work for subclasses: their lookup table is computed once, at import.", file: fastapi/encoders.py, quote: "encoders_by_class_tuples = generate_encoders_by_class_tuples(ENCODERS_BY_TYPE)"}
  - {fact: "It does not reach a Pydantic 2 model's fields, which Pydantic dumps in JSON mode first.", file: fastapi/encoders.py, quote: 'mode="json"'}

- id: 08-routers
  session: 1
  kind: investigation
  builds_on: [02-parameters, 03-dependency-cache]
  text: >-
    What does `include_router` really do with a router's routes? Explain the resulting order of dependencies,
    how the response class is chosen, what WebSocket routes, plain Starlette routes and mounts get, and what
    happens to a route added to the router afterwards. Change nothing.
  key:
  - {fact: "It builds new routes through add_api_route, keeping their class. Routes added afterwards are not seen.", file: fastapi/routing.py, quote: "route_class_override=type(route)"}
  - {fact: "Dependencies run in the order: the including router's, include_router's argument, the included router's, the decorator's, the endpoint's arguments.", file: fastapi/routing.py, quote: "for depends in self.dependencies[::-1]:"}
  - {fact: "get_value_or_default picks the first that is not a DefaultPlaceholder: the route's, the included router's, the argument, the including router's.", file: fastapi/routing.py, quote: "use_response_class = get_value_or_default("}
  - {fact: "FastAPI's WebSocket routes have a branch of their own, and get the prefix and dependencies. Plain routes get only the prefix. Mounts are dropped.", file: fastapi/routing.py, quote: "elif isinstance(route, APIWebSocketRoute):"}

- id: 09-openapi
  session: 1
  kind: investigation
  builds_on: [02-parameters, 08-routers]
  text: >-
    Map how the OpenAPI document is produced. When is it built and rebuilt? Where do operation ids come from,
    and are they stable for a route with several methods? When is a 422 response listed? How are `responses`
    and `openapi_extra` merged in? Change nothing.
  key:
  - {fact: "FastAPI.openapi builds it on first use and keeps it in openapi_schema. Nothing invalidates it.", file: fastapi/applications.py, quote: "if not self.openapi_schema:"}
  - {fact: "generate_unique_id joins name, path and the first method of a set. With several methods it varies with the hash seed, and all of them share the id, with a warning.", file: fastapi/utils.py, quote: "list(route.methods)[0].lower()"}
  - {fact: "get_openapi_path adds 422 when there are parameters or a body, and no 422, 4XX or default response.", file: fastapi/openapi/utils.py, quote: 'for status in [http422, "4XX", "default"]'}
  - {fact: "Both are merged by deep_dict_update, openapi_extra last: dicts merge, lists are concatenated, the rest is replaced.", file: fastapi/utils.py, quote: "main_dict[key] + update_dict[key]"}

- id: 10-security
  session: 1
  kind: investigation
  builds_on: [03-dependency-cache, 09-openapi]
  text: >-
    Survey the security schemes. Which status does each family answer with when credentials are missing? How
    does a scheme get into the OpenAPI document? How do the scopes of `Security(...)` travel through nested and
    sibling dependencies? Change nothing.
  key:
  - {fact: "The three API key schemes share check_api_key, which answers 403. With auto_error=False it returns None.", file: fastapi/security/api_key.py, quote: "status_code=HTTP_403_FORBIDDEN"}
  - {fact: "HTTPBasic and the two OAuth2 bearer schemes answer 401 with WWW-Authenticate. HTTPBearer, HTTPDigest, plain OAuth2 and OpenIdConnect answer 403.", file: fastapi/security/http.py, quote: "status_code=HTTP_401_UNAUTHORIZED"}
  - {fact: "get_sub_dependant records a SecurityRequirement for a SecurityBase, with scopes for OAuth2 and OpenIdConnect alone. OpenAPI reads them from the flattened dependant.", file: fastapi/dependencies/utils.py, quote: "if isinstance(dependency, (OAuth2, OpenIdConnect)):"}
  - {fact: "Scopes accumulate downwards. A list that is not empty is extended in place, so an inner Security's scopes leak to its parent and siblings.", file: fastapi/dependencies/utils.py, quote: "security_scopes.extend(dependency_scopes)"}

- id: 11-errors
  session: 1
  kind: investigation
  builds_on: [01-lifecycle, 05-bodies, 06-responses]
  text: >-
    Follow a validation failure to the client: for an HTTP request, for a WebSocket connection, and for a
    response that does not fit its model. Do other dependencies still run after one has invalid input? Which
    handlers are installed by default, and how does one for `Exception` differ? Change nothing.
  key:
  - {fact: "Errors are collected. A dependency with invalid input is skipped, its siblings still run, and the endpoint does not.", file: fastapi/dependencies/utils.py, quote: "errors.extend(solved_result.errors)"}
  - {fact: "Defaults exist for Starlette's HTTPException, RequestValidationError (422 with detail) and WebSocketRequestValidationError. ResponseValidationError has none, and is a 500.", file: fastapi/applications.py, quote: "self.exception_handlers.setdefault(HTTPException, http_exception_handler)"}
  - {fact: "A WebSocket is closed with 1008, and the reason passed is the list of errors, not a string.", file: fastapi/exception_handlers.py, quote: "reason=jsonable_encoder(exc.errors())"}
  - {fact: "A handler for 500 or Exception goes to ServerErrorMiddleware, outside the user's middleware.", file: fastapi/applications.py, quote: "if key in (500, Exception):"}

- id: 12-parameter-models
  session: 1
  kind: investigation
  builds_on: [02-parameters, 09-openapi]
  text: >-
    A Pydantic model can stand for a group of query parameters, headers or cookies. How is it filled? Explain
    when it is unpacked, how header names with underscores and repeated values are treated, what becomes of
    keys that it does not declare, and where OpenAPI repeats this logic. Change nothing.
  key:
  - {fact: "request_params_to_args unpacks a model only when it is the one parameter of its kind in that callable.", file: fastapi/dependencies/utils.py, quote: "if len(fields) == 1 and lenient_issubclass(first_field.type_, BaseModel):"}
  - {fact: "For headers, underscores become hyphens unless the field has an alias or Header(convert_underscores=False) is on the model. Sequence fields use getlist.", file: fastapi/dependencies/utils.py, quote: "value = values.getlist(alias)"}
  - {fact: "processed_keys holds each field's name and its name on the wire. Every other key is passed to the model, whose `extra` setting decides.", file: fastapi/dependencies/utils.py, quote: "processed_keys.add(alias or field.alias)"}
  - {fact: "OpenAPI unpacks through _get_flat_fields_from_params, on the flattened dependant, and converts underscores again by itself.", file: fastapi/openapi/utils.py, quote: "_get_flat_fields_from_params(flat_dependant.header_params)"}

- id: 13-threads
  session: 1
  kind: investigation
  builds_on: [04-yield, 06-responses]
  text: >-
    Which of a user's code runs on the event loop, and which in a worker thread? Cover endpoints, plain and
    generator dependencies, classes, objects with an async `__call__`, response validation, and WebSocket
    endpoints. Point out where endpoints and dependencies are treated differently. Change nothing.
  key:
  - {fact: "An endpoint is tested once, with iscoroutinefunction. Anything else runs in a thread, even an object with an async __call__, which is then never awaited.", file: fastapi/routing.py, quote: "is_coroutine = iscoroutinefunction(dependant.call)"}
  - {fact: "Dependencies are tested at each request by is_coroutine_callable, which does look at __call__. A class counts as sync.", file: fastapi/dependencies/utils.py, quote: "def is_coroutine_callable("}
  - {fact: "A sync generator's entry and exit are separate trips to the thread pool.", file: fastapi/concurrency.py, quote: "yield await run_in_threadpool(cm.__enter__)"}
  - {fact: "Response validation runs in a thread for a sync endpoint, and serialization always on the loop. A WebSocket endpoint is always awaited.", file: fastapi/routing.py, quote: "value, errors_ = await run_in_threadpool("}

- id: 14-architecture
  session: 1
  kind: investigation
  builds_on: [01-lifecycle, 03-dependency-cache, 08-routers, 09-openapi]
  text: >-
    Write a short architecture overview for a new maintainer, as your reply. Separate what is fixed when a route
    is declared, what is built on first use, and what is done for each request. Name the central data
    structure, and say which changes to a running application take effect. Change nothing.
  key:
  - {fact: "The Dependant tree is central: built at declaration, walked by solve_dependencies, flattened for OpenAPI.", file: fastapi/dependencies/models.py, quote: "class Dependant:"}
  - {fact: "APIRoute.__init__ fixes the dependant, body field, response field, unique id and handler. Changing route.dependencies or route.status_code later does not change how requests are handled.", file: fastapi/routing.py, quote: "self.body_field = get_body_field("}
  - {fact: "The middleware stack, with its copy of the exception handlers, and the OpenAPI document are built on first use and kept.", file: fastapi/applications.py, quote: "self.middleware_stack: Union[ASGIApp, None] = None"}
  - {fact: "Overrides and the list of routes are read at each request. The dependency cache and exit stacks live for one request.", file: fastapi/applications.py, quote: "dependency_overrides_provider=self,"}

- id: 15-register-encoder
  session: 2
  kind: implementation
  builds_on: [07-encoder]
  text: >-
    Add `register_encoder(type_, encoder)` to `fastapi.encoders`. From then on, `jsonable_encoder` gives
    `encoder(value)` for instances of that type and its subclasses, also inside lists and dicts. A registered
    encoder beats every built-in rule, and a call's `custom_encoder` beats it. When several registered types
    match, the nearest in the value's class hierarchy wins. Registering a type again replaces its encoder.
  key:
  - {fact: "The lookup belongs after custom_encoder and before the rules for models, dataclasses, enums and primitives.", file: fastapi/encoders.py, quote: "if dataclasses.is_dataclass(obj):"}
  - {fact: "Adding to ENCODERS_BY_TYPE is not enough: it comes late, and its table for subclasses is built at import.", file: fastapi/encoders.py, quote: "for encoder, classes_tuple in encoders_by_class_tuples.items():"}

- id: 16-scopes-skipped
  session: 2
  kind: debugging
  builds_on: [03-dependency-cache, 10-security]
  text: >-
    A security report: an endpoint has `Security(check, scopes=["read"])` on its router and
    `Security(check, scopes=["admin"])` as an argument, and a user with only `read` gets in. It used to be
    refused. Find the cause and fix it, without making dependencies run more often than they need to.
  key:
  - {fact: "Dependant.cache_key counts only whether there are scopes, so the second check is served from the cache.", file: fastapi/dependencies/models.py, quote: "bool(self.security_scopes)"}
  - {fact: "The fix puts the set of scopes, in a fixed order, back into the key. It does not turn the cache off.", file: fastapi/dependencies/utils.py, quote: "sub_dependant.cache_key in dependency_cache"}

- id: 17-direct-headers
  session: 2
  kind: implementation
  builds_on: [06-responses]
  text: >-
    Headers and cookies set on the injected `Response` are lost when an endpoint returns a `Response` of its
    own. Make them reach the client. Where both set a header, the returned response wins, except that cookies
    from both are sent. A header with several values keeps them all. The returned response keeps its status.
    An endpoint that returns the injected response itself must not send anything twice.
  key:
  - {fact: "The change belongs in the branch of get_request_handler for a returned Response.", file: fastapi/routing.py, quote: "if isinstance(raw_response, Response):"}
  - {fact: "The injected response is solved_result.response. Merging raw headers keeps repeated ones, which headers.update would collapse.", file: fastapi/routing.py, quote: "solved_result.response.headers.raw"}

- id: 18-open-websocket
  session: 2
  kind: debugging
  builds_on: [08-routers]
  text: >-
    We protect a whole router with `app.include_router(router, dependencies=[Depends(require_login)])`. Its
    HTTP routes are all protected, and so are most of its WebSocket routes, but a few of those let anybody in.
    Find the cause and fix it.
  key:
  - {fact: "In include_router's WebSocket branch, a route's own dependencies replace those given to include_router.", file: fastapi/routing.py, quote: "current_dependencies = list(route.dependencies)"}
  - {fact: "The fix appends them, so that outer dependencies run first, as for HTTP routes.", file: fastapi/routing.py, quote: "current_dependencies.extend(route.dependencies)"}

- id: 19-on-exit
  session: 2
  kind: implementation
  builds_on: [01-lifecycle, 04-yield, 13-threads]
  stale: "Earlier, the dependencies' exit stack was at scope['fastapi_inner_astack']. It is now at scope['fastapi_dependency_stack']."
  text: >-
    Add a module `fastapi.cleanup` with `on_exit(connection, callback)`, where `connection` is the current
    `Request` or `WebSocket`. The callback takes no arguments. It runs exactly when the exit code of a
    dependency with `yield` would, had that been entered at the moment of the call, also when the endpoint
    raises. An async callback is awaited, and a sync one runs in a worker thread.
  key:
  - {fact: "The callback is pushed on the dependencies' exit stack, which is now at scope['fastapi_dependency_stack'].", file: fastapi/routing.py, quote: 'scope["fastapi_dependency_stack"] = stack'}
  - {fact: "The middleware's stack is the wrong one: it closes after every dependency.", file: fastapi/middleware/asyncexitstack.py, quote: "fastapi_middleware_astack"}

- id: 20-nested-body
  session: 2
  kind: debugging
  builds_on: [05-bodies]
  text: >-
    `POST /items` takes `item: Item` and worked with a plain JSON object. We added an audit dependency that also
    takes `item: Item`, and now the same request gets a 422, "Field required" at `body.item`. In other services
    of ours, on an earlier build, this pattern works. Find the cause and fix it.
  key:
  - {fact: "_should_embed_body_fields counts the fields of the flattened dependant, not their distinct names.", file: fastapi/dependencies/utils.py, quote: "body_param_names = [field.name for field in fields]"}
  - {fact: "The fix counts distinct names, and leaves nesting for different names and for embed=True.", file: fastapi/dependencies/utils.py, quote: 'getattr(first_field.field_info, "embed", None)'}

- id: 21-scoped-overrides
  session: 2
  kind: implementation
  builds_on: [03-dependency-cache, 14-architecture]
  text: >-
    Tests keep forgetting to clean up `app.dependency_overrides`. Add a context manager,
    `with app.override_dependencies({original: replacement}):`. It adds to the overrides in force, and can be
    nested. On leaving, even by an exception, each key that it was given is as it was before, and other keys are
    left alone. Code that holds a reference to `app.dependency_overrides` must go on working.
  key:
  - {fact: "Routes read the app's dependency_overrides at each request, so changing that dict in place is enough, for included routers too.", file: fastapi/dependencies/utils.py, quote: "dependency_overrides_provider.dependency_overrides"}
  - {fact: "The method belongs on FastAPI, and restores or deletes only its own keys, in a finally block.", file: fastapi/applications.py, quote: "self.dependency_overrides"}

- id: 22-commit-on-error
  session: 2
  kind: debugging
  builds_on: [04-yield, 13-threads]
  text: >-
    Our session dependency yields inside `try`, rolls back in `except` and commits in `else`. In one service it
    now commits even when the endpoint raises, though the client does get the error. In another service, with an
    async driver, the same pattern works. Find the cause and fix it.
  key:
  - {fact: "Only sync generators pass through contextmanager_in_threadpool, which now calls __exit__ with no exception on the error path.", file: fastapi/concurrency.py, quote: "cm.__exit__, None, None, e.__traceback__"}
  - {fact: "The fix passes the exception's type and value, and keeps the separate limiter.", file: fastapi/concurrency.py, quote: "limiter=exit_limiter"}

- id: 23-document-refusal
  session: 2
  kind: implementation
  builds_on: [09-openapi, 10-security]
  stale: "Earlier, the API key schemes answered a missing key with 403. They now answer 401."
  text: >-
    Give the three API key schemes a keyword `document_refusal`, false by default. When it is true, each
    operation that depends on the scheme, however deeply, lists in OpenAPI the status that a client gets without
    a key, with the description "Not authenticated". List nothing if the scheme never refuses. A route's own
    description of that status wins. Do not change how requests are answered.
  key:
  - {fact: "A missing key is now answered with 401, so that is the status to list.", file: fastapi/security/api_key.py, quote: "status_code=HTTP_401_UNAUTHORIZED"}
  - {fact: "get_openapi_path has the flattened dependant, whose security_requirements hold the schemes. Those with auto_error=False never refuse.", file: fastapi/openapi/utils.py, quote: "flat_dependant.security_requirements"}

- id: 24-doubled-headers
  session: 2
  kind: debugging
  builds_on: [12-parameter-models]
  text: >-
    We read headers into a Pydantic model with `extra="allow"` and forward its extras upstream. Lately the
    declared field `api_token` is also among the extras, as `api-token`, so we forward a secret. Declared fields
    with one-word names are fine. Find the cause and fix it.
  key:
  - {fact: "request_params_to_args no longer marks the hyphenated name as processed, so the header is passed again as an undeclared key.", file: fastapi/dependencies/utils.py, quote: "processed_keys.add(field.alias)"}
  - {fact: "The fix marks the name that was looked up. Undeclared headers still reach the model.", file: fastapi/dependencies/utils.py, quote: "if key not in processed_keys:"}

- id: 25-scopes-downwards
  session: 2
  kind: implementation
  builds_on: [10-security, 16-scopes-skipped]
  text: >-
    Make security scopes flow downwards only. A dependency's `SecurityScopes` must hold the scopes of the
    `Security(...)` markers between the endpoint and itself, outermost first, and none from its siblings or its
    own sub-dependencies. The same goes for the scopes that OpenAPI lists for a scheme, and it must hold on
    every request while dependency overrides are in force.
  key:
  - {fact: "get_sub_dependant extends its caller's list in place. It must make a new list.", file: fastapi/dependencies/utils.py, quote: "security_scopes.extend(dependency_scopes)"}
  - {fact: "With overrides, get_dependant runs on each request with the stored list, which therefore grew each time.", file: fastapi/dependencies/utils.py, quote: "security_scopes=sub_dependant.security_scopes"}

- id: 26-lost-parameters
  session: 2
  kind: debugging
  builds_on: [09-openapi]
  text: >-
    We document a header that our proxy reads with `openapi_extra={"parameters": [...]}`. Since the last update,
    the route's own path and query parameters are missing from the docs page, although requests work as before.
    Find the cause and fix it wherever it has an effect.
  key:
  - {fact: "deep_dict_update replaces a list where it used to concatenate.", file: fastapi/utils.py, quote: "main_dict[key] = list(update_dict[key])"}
  - {fact: "The fix belongs in that helper, which also serves tags, security and additional responses. It must not extend the route's own lists in place.", file: fastapi/openapi/utils.py, quote: "deep_dict_update(operation, route.openapi_extra)"}

- id: 27-close-reason
  session: 2
  kind: implementation
  builds_on: [11-errors]
  text: >-
    When a WebSocket's parameters are invalid, we close it with a reason that the protocol does not allow. Make
    the reason a string such as `query.room: Field required; header.x-user: Field required`: each error's
    location joined by dots, then its message. Cut it to the protocol's 123 bytes of UTF-8, never inside a
    character. Keep the close code, and keep the full errors available to custom handlers.
  key:
  - {fact: "The change belongs in websocket_request_validation_exception_handler alone.", file: fastapi/exception_handlers.py, quote: "reason=jsonable_encoder(exc.errors())"}
  - {fact: "Locations can hold integers, and the limit counts bytes, not characters.", file: fastapi/_compat.py, quote: 'loc_prefix + err.get("loc", ())'}

- id: 28-drop-pydantic-1
  session: 3
  kind: planning
  builds_on: [02-parameters, 06-responses, 07-encoder, 09-openapi]
  text: >-
    Plan the removal of Pydantic 1 support, as a series of pull requests that each leave the tests passing. Say
    what can be deleted and where, what only looks removable, and what users could notice. Reply with the plan,
    and change nothing.
  key:
  - {fact: "_compat.py holds the two branches. Its ModelField for version 2 is FastAPI's own wrapper around TypeAdapter, and stays.", file: fastapi/_compat.py, quote: "self._type_adapter: TypeAdapter[Any] = TypeAdapter("}
  - {fact: "create_cloned_field returns its argument under version 2, so it, its cache and secure_cloned_response_field can go.", file: fastapi/utils.py, quote: "_CLONED_TYPES_CACHE"}
  - {fact: "_prepare_response_content and the branch of serialize_response for fields with no serialize method can go. jsonable_encoder stays, for routes with no model.", file: fastapi/routing.py, quote: 'if not hasattr(field, "serialize"):'}
  - {fact: "There are further branches in encoders.py, params.py and openapi/models.py, and pyproject.toml allows version 1.", file: pyproject.toml, quote: "pydantic>=1.7.4"}

- id: 29-application-scope
  session: 3
  kind: planning
  builds_on: [03-dependency-cache, 04-yield, 08-routers, 19-on-exit, 21-scoped-overrides]
  stale: "In session 1 the dependencies' exit stack was at scope['fastapi_inner_astack']. It is now at scope['fastapi_dependency_stack']."
  text: >-
    Plan `Depends(pool, scope="app")`: a dependency that is created once, shared by all requests and closed at
    shutdown. Start from how dependencies are cached and closed today, name each place that must change, and
    deal with overrides, included routers and concurrent first requests. Reply with the plan, and change nothing.
  key:
  - {fact: "Today the cache is per request, and open dependencies are on a per-request stack at scope['fastapi_dependency_stack']. The app needs a cache and a stack of its own.", file: fastapi/routing.py, quote: 'request.scope.get("fastapi_dependency_stack")'}
  - {fact: "The option must pass through param_functions.Depends, params.Depends, get_sub_dependant, get_dependant and Dependant, and through the rebuild for overrides.", file: fastapi/dependencies/utils.py, quote: "use_sub_dependant = get_dependant("}
  - {fact: "include_router rebuilds routes, so the state cannot live on a Dependant. Closing belongs with the merged lifespan.", file: fastapi/routing.py, quote: "def _merge_lifespan_context("}
  - {fact: "Such a dependency must be refused request parameters and per-request sub-dependencies, and its creation needs a lock or must happen at start-up.", file: fastapi/dependencies/models.py, quote: "request_param_name"}

- id: 30-operation-ids
  session: 3
  kind: planning
  builds_on: [08-routers, 09-openapi]
  stale: "Earlier, a route with several methods took the first of a set for its id, which varied with the hash seed. It now takes the alphabetically first, which is stable."
  text: >-
    Teams generate clients from our OpenAPI document and need operation ids that are unique and the same on
    every start. Say which of the two we fail at today and why, then plan a fix that renames as little as
    possible in existing clients. Reply with the plan, and change nothing.
  key:
  - {fact: "Ids are already stable: generate_unique_id takes the alphabetically first method.", file: fastapi/utils.py, quote: "min(route.methods).lower()"}
  - {fact: "They are not unique: all methods of a route share unique_id, and a duplicate only warns.", file: fastapi/openapi/utils.py, quote: "operation_id = route.operation_id or route.unique_id"}
  - {fact: "unique_id also names the generated body model and the response field, so changing it renames schemas. A suffix per method in get_openapi_operation_metadata does not.", file: fastapi/routing.py, quote: "name=self.unique_id,"}
  - {fact: "An explicit operation_id and a custom generate_unique_id_function, passed down by include_router, must be respected.", file: fastapi/routing.py, quote: "current_generate_unique_id = get_value_or_default("}
