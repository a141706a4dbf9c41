// Connects a generator written in C# to Rangefinder. It needs nothing but .NET, Mono or Unity.
//
//     public class Scatter {
//         [Tunable(MinValue: 0f, MaxValue: 0.6f, Name: "Wall chance")] public float wallChance = 0.3f;
//         [Generator] public bool[,] Make(System.Random random) { ... }
//         [Metric("Corner")] public static float Corner(object map) { ... }
//         static void Main(string[] words) { Rangefinder.Run(words, new Scatter()); }
//     }
//
// Then `rangefinder era scatter.exe`, or `mono scatter.exe LINK` with a server's link.
// In Unity, add the Rangefinder component to the object that has the generator, and paste the link into it.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using Json = System.Collections.Generic.Dictionary<string, object>;

/// <summary>The generator. It may take a System.Random, or an int for the seed.</summary>
[AttributeUsage(AttributeTargets.Method)]
public class GeneratorAttribute : Attribute
{
    public GeneratorAttribute(string Name = "") { }
}

/// <summary>A number, bool or enum field. A number needs its bounds.</summary>
[AttributeUsage(AttributeTargets.Field)]
public class TunableAttribute : Attribute
{
    public object MinValue, MaxValue;
    public string Name;
    /// <summary>Randomised ERA and tuning hold it still unless asked.</summary>
    public bool Held;

    public TunableAttribute(object MinValue = null, object MaxValue = null, string Name = "")
    {
        this.MinValue = MinValue;
        this.MaxValue = MaxValue;
        this.Name = Name;
    }
}

/// <summary>A method from the content to a number. A static one may be in any class.</summary>
[AttributeUsage(AttributeTargets.Method)]
public class MetricAttribute : Attribute
{
    public string Name;
    public MetricAttribute(string Name = "") { this.Name = Name; }
}

/// <summary>A method from the content to a grid, text or a Texture2D.</summary>
[AttributeUsage(AttributeTargets.Method)]
public class VisualiserAttribute : Attribute
{
    public VisualiserAttribute(string Name = "") { }
}

/// <summary>On the generator: the names of its stages, whose ends it marks with Rangefinder.Stage.</summary>
[AttributeUsage(AttributeTargets.Method)]
public class StagesAttribute : Attribute
{
    public string[] Names;
    public StagesAttribute(params string[] names) { Names = names; }
}

#if UNITY_5_3_OR_NEWER
/// <summary>Unity disables a component before it reloads scripts and enables it after, so it reconnects by itself.</summary>
[UnityEngine.ExecuteAlways]
public partial class Rangefinder : UnityEngine.MonoBehaviour
{
    [UnityEngine.Delayed]
    [UnityEngine.Tooltip("Paste the server's link. It is kept on this computer, and not in the scene.")]
    public string link = "";
    Connection connection;

    string LinkKey => "Rangefinder link for " + gameObject.name;

    // A link holds a token, and scenes are committed and shipped.
    void OnValidate()
    {
        if (link != "")
            UnityEngine.PlayerPrefs.SetString(LinkKey, link);
        link = "";
    }

    void OnEnable()
    {
        OnValidate();
        string address = Environment.GetEnvironmentVariable("RANGEFINDER_LINK") ?? UnityEngine.PlayerPrefs.GetString(LinkKey);
        if (address == "")
            return;
        var maker = new Maker(GetComponents<UnityEngine.MonoBehaviour>().Where(each => each != null).ToArray<object>());
        connection = new Connection(maker, address, gameObject.name, UnityEngine.Debug.Log);
#if UNITY_EDITOR
        UnityEditor.EditorApplication.update += Update;
#endif
    }

    void Update() => connection?.Pump(0.012);

    void OnDisable()
    {
#if UNITY_EDITOR
        UnityEditor.EditorApplication.update -= Update;
#endif
        connection?.Close();
        connection = null;
    }

    static bool IsInEditor => true;

    static Action SeedEngine(int seed)
    {
        var before = UnityEngine.Random.state;
        UnityEngine.Random.InitState(seed);
        return () => UnityEngine.Random.state = before;
    }

    static Json PictureOfEngineValue(object value)
    {
        var texture = value as UnityEngine.Texture2D;
        if (texture == null)
            return null;
        var pixels = texture.GetPixels32();
        var bytes = Enumerable.Range(0, texture.height).Reverse()
            .SelectMany(y => Enumerable.Range(y * texture.width, texture.width))
            .SelectMany(i => new[] { pixels[i].r, pixels[i].g, pixels[i].b, pixels[i].a });
        return new Json {
            { "kind", "image" }, { "width", texture.width }, { "height", texture.height },
            { "pixels", Convert.ToBase64String(bytes.ToArray()) },
        };
    }
}
#else
public partial class Rangefinder
{
    static bool IsInEditor => false;
    static Action SeedEngine(int seed) => () => { };
    static Json PictureOfEngineValue(object value) => null;
}
#endif

public partial class Rangefinder
{
    const string PipeMark = "rangefinder:";
    static readonly bool IsPiped = Environment.GetEnvironmentVariable("RANGEFINDER_PIPE") != null;
    static string wantedStage;

    class StageReached : Exception { public object Content; }

    /// <summary>Says that a stage has ended. When someone is looking at that stage, the sample ends here.</summary>
    public static void Stage(string name, object content)
    {
        if (name == wantedStage)
            throw new StageReached { Content = content };
    }

    /// <summary>Makes samples until it is stopped. The link is among the words, or in RANGEFINDER_LINK.</summary>
    public static void Run(string[] words, params object[] targets)
    {
        var maker = new Maker(targets);
        if (IsPiped)
        {
            var output = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
            var input = new StreamReader(Console.OpenStandardInput());
            output.Write("\n" + PipeMark + Write(maker.Introduce()) + "\n");
            for (string line; (line = input.ReadLine()) != null;)
            {
                var shift = new Shift(Read(line));
                while (!shift.IsOver)
                    shift.MakeRow(maker);
                output.Write("\n" + PipeMark + Write(shift.Answer(maker.Fingerprint())) + "\n");
            }
            return;
        }
        string link = words.FirstOrDefault(word => word.Contains("://")) ?? Environment.GetEnvironmentVariable("RANGEFINDER_LINK");
        if (link == null)
            throw new ArgumentException("Give the server's link as an argument, or in RANGEFINDER_LINK.");
        var connection = new Connection(maker, link, AppDomain.CurrentDomain.FriendlyName, Console.Error.WriteLine);
        while (!connection.IsClosed)
            if (connection.HasWork.WaitOne(200))
                connection.Pump(double.PositiveInfinity);
        Environment.ExitCode = 1;
    }

    /// <summary>The user's assemblies: those that are loaded or referred to, and those near the program, as plug-ins are.</summary>
    static class Code
    {
        static readonly Regex Platform = new Regex(@"^(mscorlib|netstandard|System|Microsoft|Mono|I18N|Unity|UnityEngine|UnityEditor)\b");
        static readonly Dictionary<string, string> versions = new Dictionary<string, string>();
        static volatile string fingerprint;

        static string Digest(byte[] content)
        {
            using (var hash = SHA256.Create())
                return Convert.ToBase64String(hash.ComputeHash(content));
        }

        static void Add(Assembly assembly)
        {
            if (assembly.IsDynamic || Platform.IsMatch(assembly.FullName) || versions.ContainsKey(assembly.FullName))
                return;
            versions[assembly.FullName] = assembly.ManifestModule.ModuleVersionId.ToString();
            foreach (var name in assembly.GetReferencedAssemblies().Where(name => !Platform.IsMatch(name.Name)))
                try { Add(Assembly.Load(name)); }
                catch (IOException) { /* It is optional, or the generator will say that it is missing. */ }
        }

        static void AddLibraries(string folder, int depth)
        {
            try
            {
                foreach (var path in Directory.GetFiles(folder, "*.dll").Where(path => !Platform.IsMatch(Path.GetFileName(path))))
                    versions[Path.GetFullPath(path)] = Digest(File.ReadAllBytes(path));
                foreach (var inner in depth > 1 ? Directory.GetDirectories(folder) : new string[0])
                    AddLibraries(inner, depth - 1);
            }
            catch (Exception problem) when (problem is IOException || problem is UnauthorizedAccessException) { }
        }

        static void Sum() =>
            fingerprint = Digest(Encoding.UTF8.GetBytes(string.Concat(versions.Values.OrderBy(each => each, StringComparer.Ordinal))));

        /// <summary>A plug-in may have been built again between the program's start and its loading.</summary>
        static void OnLoad(object sender, AssemblyLoadEventArgs loading)
        {
            string path = loading.LoadedAssembly.IsDynamic ? "" : loading.LoadedAssembly.Location;
            lock (versions)
                if (versions.ContainsKey(path))
                {
                    versions[path] = Digest(File.ReadAllBytes(path));
                    Sum();
                }
        }

        public static string Fingerprint()
        {
            if (fingerprint != null)
                return fingerprint;
            foreach (var assembly in AppDomain.CurrentDomain.GetAssemblies())
                Add(assembly);
            if (!IsInEditor)
                AddLibraries(AppDomain.CurrentDomain.BaseDirectory, 3);
            Sum();
            AppDomain.CurrentDomain.AssemblyLoad += OnLoad;
            return fingerprint;
        }
    }

    /// <summary>The processor time that this thread has had. Discovery judges slowness by it, so that a busy machine changes no bound.</summary>
    static class ProcessorClock
    {
        static readonly bool IsWindows = Environment.OSVersion.Platform == PlatformID.Win32NT;
        static readonly int ThreadClock = Directory.Exists("/System/Library") ? 16 : 3; // on macOS, and on Linux
        static readonly Stopwatch Wall = Stopwatch.StartNew();

        struct TimeSpec { public IntPtr Seconds, Nanoseconds; }

        [DllImport("libc")]
        static extern int clock_gettime(int clock, out TimeSpec time);

        /// <summary>Windows counts a thread's time in steps of 16 ms, which is too coarse.</summary>
        public static double Seconds()
        {
            TimeSpec time;
            return IsWindows || clock_gettime(ThreadClock, out time) != 0 ? Wall.Elapsed.TotalSeconds : (long)time.Seconds + (long)time.Nanoseconds * 1e-9;
        }
    }

    class Member<Info>
    {
        public string Name;
        public object Target;
        public Info Reflected;
    }

    static object Get(Member<FieldInfo> field) => field.Reflected.GetValue(field.Target);
    static void Set(Member<FieldInfo> field, object value) => field.Reflected.SetValue(field.Target, value);
    static object Invoke(Member<MethodInfo> method, params object[] arguments) => method.Reflected.Invoke(method.Target, arguments);

    /// <summary>Finds the annotated members, and makes rows with them.</summary>
    class Maker
    {
        const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;
        const string Glyphs = ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        const int MostOutput = 8192;

        readonly List<Member<FieldInfo>> fields, tunables, variables;
        readonly List<Member<MethodInfo>> metrics;
        readonly Member<MethodInfo> generator, visualiser;
        bool isNumbered;

        public Maker(object[] targets)
        {
            var methods = targets.SelectMany(target => target.GetType().GetMethods(Any).Select(method => Of(target, method))).ToList();
            generator = methods.FirstOrDefault(each => Has<GeneratorAttribute>(each.Reflected) != null);
            if (generator == null)
                throw new InvalidOperationException("No method is marked [Generator].");
            var loose = generator.Reflected.DeclaringType.Assembly.GetTypes().SelectMany(type => type.GetMethods(Any))
                .Where(method => method.IsStatic && Has<MetricAttribute>(method) != null).Select(method => Of(null, method));
            visualiser = methods.FirstOrDefault(each => Has<VisualiserAttribute>(each.Reflected) != null);
            metrics = methods.Where(each => Has<MetricAttribute>(each.Reflected) != null).Concat(loose)
                .GroupBy(each => each.Name).Select(alike => alike.First()).ToList();
            fields = targets.Where(target => !(target is Rangefinder))
                .SelectMany(target => target.GetType().GetFields(Any).Select(field => Of(target, field)))
                .Where(each => !each.Reflected.IsLiteral && !(each.Reflected.IsStatic && each.Reflected.IsInitOnly)).ToList();
            tunables = fields.Where(each => Has<TunableAttribute>(each.Reflected) != null).ToList();
            variables = fields.Except(tunables).Where(each => !each.Reflected.IsInitOnly && (TypeOf(each.Reflected.FieldType) != null || IsChoice(each)))
                .GroupBy(each => each.Name).Select(alike => alike.First()).ToList();
        }

        static string TypeOf(Type type)
        {
            if (type == typeof(float) || type == typeof(double) || type == typeof(decimal))
                return "float";
            var code = type.IsEnum ? TypeCode.Object : Type.GetTypeCode(type);
            return code == TypeCode.Boolean ? "bool" : code >= TypeCode.SByte && code <= TypeCode.UInt64 ? "int" : null;
        }

        static bool IsChoice(Member<FieldInfo> field) => field.Reflected.FieldType.IsEnum && Enum.IsDefined(field.Reflected.FieldType, Get(field));

        static Json DescribeVariable(Member<FieldInfo> variable)
        {
            var type = variable.Reflected.FieldType;
            if (type.IsEnum)
                return new Json {
                    { "name", variable.Name }, { "type", "choice" }, { "choices", Enum.GetNames(type) }, { "default", Convert.ToDouble(Get(variable)) },
                    { "values", Enum.GetValues(type).Cast<object>().Select(Convert.ToDouble) },
                };
            Func<string, object> limit = name => TypeOf(type) == "int" && type != typeof(long) && type != typeof(ulong) ? type.GetField(name).GetValue(null) : null;
            return new Json {
                { "name", variable.Name }, { "type", TypeOf(type) }, { "min", limit("MinValue") }, { "max", limit("MaxValue") },
                { "default", Convert.ToDouble(AsWritten(Get(variable))) },
            };
        }

        static Wanted Has<Wanted>(MemberInfo member) where Wanted : Attribute
        {
            return (Wanted)Attribute.GetCustomAttribute(member, typeof(Wanted));
        }

        static Member<Info> Of<Info>(object target, Info member) where Info : MemberInfo
        {
            var given = Has<TunableAttribute>(member)?.Name ?? Has<MetricAttribute>(member)?.Name;
            return new Member<Info> { Name = string.IsNullOrEmpty(given) ? member.Name : given, Target = target, Reflected = member };
        }

        /// <summary>0.3f is not 0.3, but it is what the author wrote.</summary>
        static object AsWritten(object value) =>
            value is float ? double.Parse(((float)value).ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture) : value;

        static Json Describe(Member<FieldInfo> tunable)
        {
            var marks = Has<TunableAttribute>(tunable.Reflected);
            var type = tunable.Reflected.FieldType;
            var value = Get(tunable);
            return new Json {
                { "name", tunable.Name }, { "held", marks.Held }, { "min", AsWritten(marks.MinValue) }, { "max", AsWritten(marks.MaxValue) },
                { "type", type.IsEnum ? "choice" : TypeOf(type) },
                { "default", type.IsEnum ? value.ToString() : AsWritten(value) }, { "choices", type.IsEnum ? Enum.GetNames(type) : null },
            };
        }

        /// <summary>It changes with the code, and with any value that is set in an inspector. A local program's copies are all started alike.</summary>
        public string Fingerprint()
        {
            var plain = fields.Where(each => !IsPiped && (each.Reflected.IsPublic || each.Reflected.GetCustomAttributes(false).Length > 0))
                .Select(Get).Where(value => value is IConvertible).Select(Write);
            uint hash = string.Join(",", plain).Aggregate(2166136261, (sum, letter) => unchecked((sum ^ letter) * 16777619));
            return Code.Fingerprint() + "-" + hash;
        }

        public Json Introduce()
        {
            Json row = null;
            for (int seed = 1; seed <= 3 && (row == null || row.ContainsKey("error")); seed++)
                row = MakeRow(seed, new Json(), new Json(), null, false);
            var rows = row.ContainsKey("rows") ? (string[])row["rows"] : null;
            var description = new Json {
                { "content", rows != null ? "grid" : "other" }, { "parameters", tunables.Select(Describe) },
                { "metrics", metrics.Select(each => new Json { { "name", each.Name } }) },
                { "variables", variables.Select(DescribeVariable) }, { "in_editor", IsInEditor }, { "numbered", isNumbered },
                { "stages", Has<StagesAttribute>(generator.Reflected)?.Names },
                { "example", new[] { string.Concat(string.Concat(rows ?? new[] { "." }).Distinct().OrderBy(glyph => glyph)) } },
            };
            return new Json { { "description", description }, { "fingerprint", Fingerprint() } };
        }

        /// <summary>Rows of text, or a [x, y] array of bools, characters, enums or small integers.</summary>
        static string[] RowsOf(object content)
        {
            var texts = content as IEnumerable<string>;
            if (texts != null)
                return texts.Select(text => text.Length).Distinct().Count() == 1 ? texts.ToArray() : null;
            var cells = content as Array;
            var type = cells?.GetType().GetElementType();
            if (cells == null || cells.Rank != 2 || !(type.IsEnum || type.IsPrimitive) || type == typeof(float) || type == typeof(double))
                return null;
            Func<object, char> glyph = cell => cell is char ? (char)cell : Glyphs.ElementAtOrDefault(Convert.ToInt32(cell));
            var rows = Enumerable.Range(0, cells.GetLength(1))
                .Select(y => new string(Enumerable.Range(0, cells.GetLength(0)).Select(x => glyph(cells.GetValue(x, y))).ToArray())).ToArray();
            return rows.Any(row => row.IndexOf('\0') >= 0) ? null : rows;
        }

        static Json PictureOf(object value)
        {
            var rows = RowsOf(value);
            return value as Json ?? PictureOfEngineValue(value) ?? (rows != null
                ? new Json { { "kind", "grid" }, { "rows", rows } } : new Json { { "kind", "text" }, { "text", Convert.ToString(value) } });
        }

        static void Assign(Member<FieldInfo> field, object value) =>
            Set(field, field.Reflected.FieldType.IsEnum
                ? Enum.Parse(field.Reflected.FieldType, value as string ?? Write(value)) : Convert.ChangeType(value, field.Reflected.FieldType));

        object Generate(int seed, Json settings, Json values)
        {
            foreach (var each in variables.Where(each => values.ContainsKey(each.Name)))
                Assign(each, values[each.Name]);
            foreach (var each in tunables.Where(each => settings.ContainsKey(each.Name)))
                Assign(each, settings[each.Name]);
            var random = new Random(seed);
            foreach (var each in fields.Where(each => each.Reflected.FieldType == typeof(Random)))
                Set(each, random);
            var arguments = generator.Reflected.GetParameters().Select(each => each.ParameterType == typeof(Random) ? (object)random : seed);
            try
            {
                var content = Invoke(generator, arguments.ToArray());
                if (content == null || wantedStage != null)
                    throw new InvalidOperationException(generator.Name + (content == null ? " returned null" : " never reached the stage " + wantedStage));
                return content;
            }
            catch (TargetInvocationException thrown) when (thrown.InnerException is StageReached)
            {
                return ((StageReached)thrown.InnerException).Content;
            }
        }

        static string Explain(Exception thrown)
        {
            var problem = thrown is TargetInvocationException ? thrown.InnerException : thrown;
            var frame = new StackTrace(problem, true).GetFrames()?.FirstOrDefault(each => each.GetFileLineNumber() > 0);
            var place = frame == null ? "" : Path.GetFileName(frame.GetFileName()) + ":" + frame.GetFileLineNumber() + ": ";
            return place + problem.GetType().Name + ": " + problem.Message;
        }

        class Output : StringWriter
        {
            public override void Write(char letter) { if (GetStringBuilder().Length < MostOutput) base.Write(letter); }
            public override void Write(string text) { if (GetStringBuilder().Length < MostOutput) base.Write(text); }
            public override void Write(char[] text, int start, int count) { Write(new string(text, start, count)); }
        }

        /// <summary>Every field, and the engine's random source, is put back afterwards.</summary>
        public Json MakeRow(int seed, Json settings, Json values, string stage, bool wantsPicture)
        {
            var before = fields.Select(Get).ToArray();
            var restoreEngine = SeedEngine(seed);
            TextWriter console = Console.Out, output = new Output();
            var row = new Json();
            Console.SetOut(output);
            wantedStage = stage;
            double began = ProcessorClock.Seconds();
            try
            {
                var content = Generate(seed, settings, values);
                row["rows"] = RowsOf(content);
                isNumbered = content is int[,] || content is byte[,];
                row["metrics"] = metrics.ToDictionary(each => each.Name,
                    each => (object)Convert.ToDouble(Invoke(each, new[] { content }) ?? double.NaN));
                if (wantsPicture && (visualiser != null || row["rows"] == null))
                    row["picture"] = PictureOf(visualiser != null ? Invoke(visualiser, new[] { content }) : content);
            }
            catch (Exception thrown)
            {
                row[row.ContainsKey("metrics") ? "picture_error" : "error"] = Explain(thrown);
            }
            wantedStage = null;
            Console.SetOut(console);
            restoreEngine();
            row["seconds"] = ProcessorClock.Seconds() - began;
            row["moved"] = variables
                .Where(each => !values.ContainsKey(each.Name) && !Equals(Get(each), before[fields.IndexOf(each)]))
                .ToDictionary(each => each.Name, each => (object)true);
            for (int i = 0; i < fields.Count; i++)
                Set(fields[i], before[i]);
            row["output"] = output.ToString();
            return row;
        }
    }

    /// <summary>One piece of work from the server, made a row at a time.</summary>
    class Shift
    {
        readonly Json work;
        readonly List<Json> rows = new List<Json>();
        readonly Stopwatch sinceArrival = Stopwatch.StartNew();

        public Shift(Json work) { this.work = work; }

        List<object> Wanted => (List<object>)work["rows"];

        public bool IsOver =>
            rows.Count == Wanted.Count || (rows.Count > 0 && sinceArrival.Elapsed.TotalSeconds > (double)work["shift"]);

        public void MakeRow(Maker maker)
        {
            var wanted = (Json)Wanted[rows.Count];
            if (work.ContainsKey("probe") && !IsInEditor)
                rows.AddRange(Understudy.Probe(work));
            else
                rows.Add(maker.MakeRow((int)(double)wanted["seed"], (Json)wanted["settings"], (Json)wanted["variables"],
                    (string)work["stage"], rows.Count < (double)work["pictures"]));
        }

        public Json Answer(string fingerprint) => new Json {
            { "ticket", work["ticket"] }, { "rows", rows }, { "seconds", sinceArrival.Elapsed.TotalSeconds }, { "fingerprint", fingerprint },
        };
    }

    /// <summary>A second copy of the program, which takes discovery's probes so that this one is never harmed. A runtime
    /// is slow to start, so a copy is kept until it crashes, hangs or runs out of memory.</summary>
    static class Understudy
    {
        static Process copy;

        static Json Receive(Process from)
        {
            for (string line; (line = from.StandardOutput.ReadLine()) != null;)
                if (line.StartsWith(PipeMark, StringComparison.Ordinal))
                    return Read(line.Substring(PipeMark.Length));
            return null;
        }

        static void Start()
        {
            string host = Process.GetCurrentProcess().MainModule.FileName;
            bool isHosted = Regex.IsMatch(Path.GetFileName(host), "^(mono|dotnet)");
            var words = Environment.GetCommandLineArgs().Skip(isHosted ? 0 : 1).Select(word => "\"" + word.Replace("\"", "\\\"") + "\"");
            var start = new ProcessStartInfo(host, string.Join(" ", words)) {
                UseShellExecute = false, RedirectStandardInput = true, RedirectStandardOutput = true, RedirectStandardError = true,
            };
            start.EnvironmentVariables["RANGEFINDER_PIPE"] = "1";
            copy = Process.Start(start);
            copy.BeginErrorReadLine();
            var hello = Receive(copy);
            if (hello != null && !((string)hello["fingerprint"]).StartsWith(Code.Fingerprint(), StringComparison.Ordinal))
            {
                copy.Kill();
                Console.Error.WriteLine("The program has been built again since it started. Start it again.");
                Environment.Exit(1);
            }
        }

        public static IEnumerable<Json> Probe(Json work)
        {
            if (copy == null || copy.HasExited)
                Start();
            var present = copy;
            var plain = new Json(work) { ["shift"] = int.MaxValue };
            plain.Remove("probe");
            present.StandardInput.WriteLine(Write(plain));
            present.StandardInput.Flush();
            var answer = System.Threading.Tasks.Task.Run(() => Receive(present));
            bool isInTime = answer.Wait(TimeSpan.FromSeconds((double)work["timeout"]));
            var rows = isInTime && answer.Result != null ? ((List<object>)answer.Result["rows"]).Cast<Json>().ToList() : null;
            if (rows == null || rows.Any(row => row.ContainsKey("error") && ((string)row["error"]).Contains("OutOfMemory")))
            {
                copy = null;
                if (!present.HasExited)
                    present.Kill();
            }
            var lost = new Json { { "error", isInTime ? "ended its process" : "timed out after " + work["timeout"] + " s" }, { isInTime ? "crashed" : "timed_out", true } };
            return rows ?? Enumerable.Repeat(lost, ((List<object>)work["rows"]).Count);
        }
    }

    /// <summary>Talks to the server on a thread of its own. Rows are made only in Pump, on the caller's thread.</summary>
    class Connection
    {
        public readonly AutoResetEvent HasWork = new AutoResetEvent(false);
        public volatile bool IsClosed;

        readonly AutoResetEvent hasAnswer = new AutoResetEvent(false);
        readonly Maker maker;
        readonly string address, token, name;
        readonly Action<object> log;
        volatile Json hello;
        volatile Shift shift;

        public Connection(Maker maker, string link, string name, Action<object> log)
        {
            var parts = link.Trim().Split(new[] { "#token=" }, StringSplitOptions.None);
            this.maker = maker;
            this.name = name;
            this.log = log;
            address = parts[0].TrimEnd('/') + "/api/programs/" + Uri.EscapeDataString(name);
            token = parts.Length > 1 ? Uri.UnescapeDataString(parts[1]) : Environment.GetEnvironmentVariable("RANGEFINDER_TOKEN");
            hello = Read(Write(maker.Introduce()));
            new Thread(KeepConnected) { IsBackground = true }.Start();
        }

        public void Pump(double seconds)
        {
            var present = shift;
            // A value changed in an inspector makes it another generator, which must not finish the old one's run.
            bool isSame = maker.Fingerprint() == (string)hello["fingerprint"];
            if (isSame && present == null)
                return;
            for (var clock = Stopwatch.StartNew(); isSame && !present.IsOver; present.MakeRow(maker))
                if (clock.Elapsed.TotalSeconds > seconds)
                    return;
            if (maker.Fingerprint() != (string)hello["fingerprint"])
                hello = Read(Write(maker.Introduce()));
            shift = null;
            hasAnswer.Set();
        }

        public void Close()
        {
            IsClosed = true;
            hasAnswer.Set();
        }

        Json Call(string method, string ending, Json body)
        {
            var request = (HttpWebRequest)WebRequest.Create(address + ending);
            request.Method = method;
            request.ServicePoint.Expect100Continue = request.ServicePoint.UseNagleAlgorithm = false;
            request.Headers["Authorization"] = "Bearer " + token;
            using (var writer = new StreamWriter(request.GetRequestStream()))
                writer.Write(Write(body));
            using (var reader = new StreamReader(request.GetResponse().GetResponseStream()))
                return Read(reader.ReadToEnd());
        }

        void Serve()
        {
            var introduced = hello;
            var program = Call("PUT", "", introduced)["program"];
            log("Connected. " + name + " is in Rangefinder's library for as long as this runs.");
            for (var answer = new Json(); !IsClosed && (introduced == hello || answer.ContainsKey("ticket"));)
            {
                answer["program"] = program;
                var work = Call("POST", "/work", answer);
                var present = work.ContainsKey("ticket") && introduced == hello ? new Shift(work) : null;
                shift = present;
                HasWork.Set();
                while (shift != null && !IsClosed)
                    hasAnswer.WaitOne();
                answer = present != null ? present.Answer((string)hello["fingerprint"]) : new Json();
            }
        }

        void KeepConnected()
        {
            for (string lastComplaint = null; !IsClosed;)
                try
                {
                    Serve();
                }
                catch (Exception problem) when (problem is WebException || problem is IOException)
                {
                    var response = (problem as WebException)?.Response as HttpWebResponse;
                    int status = response == null ? 500 : (int)response.StatusCode;
                    IsClosed |= status < 500 && status != 404;
                    var complaint = IsClosed && response != null
                        ? "Rangefinder refused: " + new StreamReader(response.GetResponseStream()).ReadToEnd()
                        : "Cannot reach Rangefinder (" + problem.Message + "). Still trying.";
                    if (complaint != lastComplaint)
                        log(lastComplaint = complaint);
                    response?.Close();
                    Thread.Sleep(1000);
                }
        }
    }

    // JSON, since no one library for it is in Mono, .NET and Unity alike.

    static string Write(object value)
    {
        if (value == null || value is bool)
            return value == null ? "null" : (bool)value ? "true" : "false";
        if (value is string || value is char || value is Enum)
            return "\"" + Regex.Replace(value.ToString(), "[\\x00-\\x1f\"\\\\]", found => "\\u" + Math.Max(1, (int)found.Value[0]).ToString("x4")) + "\"";
        if (value is Json)
            return "{" + string.Join(",", ((Json)value).Select(pair => Write(pair.Key) + ":" + Write(pair.Value))) + "}";
        if (value is IEnumerable)
            return "[" + string.Join(",", ((IEnumerable)value).Cast<object>().Select(Write)) + "]";
        double number = Convert.ToDouble(value);
        return double.IsNaN(number) || double.IsInfinity(number) ? "null" : number.ToString("G17", CultureInfo.InvariantCulture);
    }

    static readonly Regex Token = new Regex(@"""(?:[^""\\]|\\.)*""|[{}\[\]]|[^\s{}\[\],:""]+");

    static Json Read(string text) =>
        (Json)ReadValue(new Queue<string>(Token.Matches(text).Cast<Match>().Select(found => found.Value)));

    static object ReadValue(Queue<string> tokens)
    {
        string token = tokens.Dequeue();
        if (token != "{" && token != "[")
            return token[0] == '"' ? Regex.Unescape(token.Substring(1, token.Length - 2))
                : token == "null" ? null
                : char.IsLetter(token[0]) ? (object)(token == "true") : double.Parse(token, CultureInfo.InvariantCulture);
        var items = new List<object>();
        while (tokens.Peek() != "}" && tokens.Peek() != "]")
            items.Add(ReadValue(tokens));
        return tokens.Dequeue() == "]" ? (object)items
            : Enumerable.Range(0, items.Count / 2).ToDictionary(pair => (string)items[2 * pair], pair => items[2 * pair + 1]);
    }
}
